/** Streamlit runs this as its component; the views themselves are modules of the dashboard. */

export default async function bridge({ parentElement, data, setStateValue, setTriggerValue }) {
  const { embed } = await import(new URL(`${data.web}/host/embed.js`, location.href).href);
  return embed(parentElement, data.view, {
    showRoomPage: () => setTriggerValue("opened", true),
    showForms: (given) => setStateValue("forms", given),
  });
}
