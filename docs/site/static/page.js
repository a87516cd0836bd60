// What the chapters and the playground both need of the browser.

/** A new element. Its children are elements or text, and text is never parsed. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Hand the reader a file. */
export function download(name, text) {
  element("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
}

/** Texts that survive a reload. Where the browser forbids that, they last for this page. */
export const saved = {
  spare: new Map(),
  get(key) {
    try {
      return this.spare.get(key) ?? localStorage.getItem(`purenn/${key}`);
    } catch {
      return null;
    }
  },
  set(key, text) {
    try {
      localStorage.setItem(`purenn/${key}`, text);
    } catch {
      this.spare.set(key, text);
    }
  },
};
