"""The workshop's files: models up, the network down."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from knobnet_dashboard.host.forms import give, submit_button
from knobnet_dashboard.site import Site
from knobnet_shared.catalog import Choice
from knobnet_shared.commands.rooms import Replaced
from knobnet_shared.commands.workshop import ImportModel
from knobnet_shared.control import unreachable
from knobnet_shared.errors import KnobnetError


def file_forms(site: Site, room: str, seen: int) -> None:
    """`seen` is the run that the browser shows beside the forms."""
    catalog = site.uplink.catalog
    if catalog is None:
        raise unreachable()
    with st.expander("Download the network", expanded=True):
        chosen = st.selectbox("Format", catalog.formats, format_func=_title)
        st.link_button("Download", f"{site.base}/host/networks/{room}{chosen.name}")
    with st.expander("Upload a model"), st.form("model", border=False):
        _model_form(site, room, seen, catalog.activations)


def _model_form(site: Site, room: str, seen: int, activations: list[Choice]) -> None:
    upload = st.file_uploader("ONNX, Keras, PyTorch, safetensors or .dbl")
    activation = st.selectbox("Activation, if the file has only weights", activations, None, _title)

    def load() -> str:
        file = _chosen(upload)
        command = ImportModel(room, file.name, activation.name if activation else None, seen=seen)
        return _with_notices(f"Loaded {file.name}.", give(site, command, file.getvalue()))

    submit_button("Load it", load)


def _title(choice: Choice) -> str:
    return choice.title


def _chosen(upload: UploadedFile | None) -> UploadedFile:
    if upload is None:
        raise KnobnetError("Choose a file first.")
    return upload


def _with_notices(done: str, replaced: Replaced) -> str:
    return " ".join([done, *(notice.text for notice in replaced.notices)])
