// Builds elements. A string only ever becomes a text node, so no message can turn into markup.

/** h("button.primary", { onclick }, "Send"). A child may be a list, and null or false is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value") element.value = value;
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

const lastMarkup = new WeakMap();

/**
 * Like `fill`, for what is drawn again while someone may be using it. If the content is as it last was, nothing is
 * touched. Otherwise the focus goes back to the control with the same `data-value`.
 */
export function update(element, ...children) {
  const fresh = fill(document.createElement("div"), children);
  if (lastMarkup.get(element) === fresh.innerHTML) return;
  lastMarkup.set(element, fresh.innerHTML);
  const focused = element.contains(document.activeElement) ? document.activeElement.dataset.value : undefined;
  fill(element, [...fresh.childNodes]);
  [...element.querySelectorAll("[data-value]")].find(({ dataset }) => dataset.value === focused)?.focus({ preventScroll: true });
}

export const button = (selector, label, onclick, attributes = {}) =>
  h(`button${selector}`, { type: "button", onclick, ...attributes }, label);

/** A form that the page sends itself, one submission at a time. */
export function form(selector, submit, ...children) {
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      await submit(Object.fromEntries(new FormData(element, event.submitter)));
    } finally {
      element.ariaBusy = "false";
    }
  };
  const element = h(`form${selector}`, { autocomplete: "off", onsubmit }, children);
  return element;
}

/** What keeps a browser from remembering a field, or sending it to a spelling service. */
export const PRIVATE = { autocomplete: "off", spellcheck: "false", autocorrect: "off" };

export const field = (label, control, hint) =>
  h("label.field", {}, h("span", {}, label, hint ? h("small", {}, " ", hint) : null), control);

/** Opens a modal dialog, which removes itself when it closes. */
export function dialog(title, ...children) {
  const attributes = { role: "alertdialog", "aria-label": title, onclose: () => element.remove() };
  const element = h("dialog", attributes, h("h2", {}, title), children);
  document.body.append(element);
  element.showModal();
  return element;
}

export const closeDialogs = () => document.querySelectorAll("dialog").forEach((element) => element.close());
