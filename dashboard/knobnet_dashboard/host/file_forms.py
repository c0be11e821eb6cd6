"""The workshop's downloads of the network."""

import streamlit as st

from knobnet_dashboard.site import Site
from knobnet_shared.control import unreachable


def file_forms(site: Site, room: str, imported_as: str | None) -> None:
    """`imported_as` is the extension of the state dict that the room's network came from, if any."""
    catalog = site.uplink.catalog
    if catalog is None:
        raise unreachable()
    address = f"{site.base}/host/networks/{room}"
    with st.expander("Download the network", expanded=True):
        chosen = st.selectbox("Format", catalog.formats, format_func=lambda choice: choice.title)
        st.link_button("Download", f"{address}{chosen.name}")
        if imported_as:
            st.link_button("Download as imported", f"{address}{imported_as}?as-imported")
            st.caption("A state dict with the model’s own keys and types, for PyTorch.")
