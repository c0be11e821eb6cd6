/** The classes: which one is on, and making, renaming and erasing them. */

import { el, setText } from "../dom.js";
import { checkbox, form, input, menu, nameInput, row, Select } from "../forms.js";
import { confirmed, give } from "../notices.js";

/** @import {Live} from "../live.js" */

/** A button that bears the present class's name. @param {Live} live */
export function classMenu(live) {
  const picker = new Select("The class that is on", [], (classroom) => give(live, "OpenClass", { classroom }));
  const name = nameInput("Its name", (name) => give(live, "SetClass", { name }));
  const about = "The others keep their students, rooms and results, and their students can work on their own.";
  const newName = input("Name of the new class", { maxlength: 40, placeholder: "Such as 8b" });
  const start = () => give(live, "NewClass", { name: newName.value }, "Ready for a new class.");
  const more = row(menu("New class", [form("Start a new class", [newName], start)]), eraseMenu(live));
  const element = menu("Classes", [picker.element, el("p", { class: "muted" }, about), name.element, more]);
  const opener = /** @type {HTMLElement} */ (element.querySelector("button"));
  opener.classList.add("class-name");
  live.watch("class", (view) => {
    if (!view) return;
    picker.offer(Object.entries(view.classes), view.classroom);
    name.show(view.classes[view.classroom]);
    setText(opener, view.classes[view.classroom]);
    opener.ariaLabel = `Classes: ${view.classes[view.classroom]} is on`;
  });
  return element;
}

/** @param {Live} live */
function eraseMenu(live) {
  const picker = new Select("Class to erase");
  const copies = checkbox("Also delete the copies of all classes that upgrades and restores left in replaced/");
  const about = "Its students, names, answers, rooms and results are deleted for good. Backups stay as they are.";
  live.watch("class", (view) => view && picker.offer([["", "Choose…"], ...Object.entries(view.classes)]));
  picker.control.required = true;
  async function erase() {
    const name = live.newest("class")?.classes[picker.value];
    if (!confirmed(`Erase ${name} for good?`)) return null;
    return give(live, "EraseClass", { classroom: picker.value, delete_copies: copies.value }, "The class is erased.");
  }
  return menu("Erase a class", [form("Erase for good", [picker, el("p", null, about), copies], erase)]);
}
