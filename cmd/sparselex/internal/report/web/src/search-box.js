/** @import { Child } from "./dom.js" */
/** @import { Language } from "./language.js" */
/** @import { Model } from "./model.js" */
import { atomAddress, wordAddress } from "./address.js";
import { noSuchAtom } from "./atom-view.js";
import { byId, element } from "./dom.js";
import { atomNumber, matchAtoms, matchWords } from "./match.js";
import { missReason } from "./miss-view.js";
import { atomLabel, counted, wordText } from "./parts.js";

/** A combo box whose suggestions are links, grouped by language. */
export class SearchBox {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.input = /** @type {HTMLInputElement} */ (byId("search"));
    this.popup = byId("popup");
    this.list = byId("suggestions");
    this.status = byId("search-status");
    /** @type {HTMLElement[]} */
    this.options = [];
    this.active = -1;
    this.input.placeholder = `Find a word, ${exampleTerm(model)}atom ${model.featured[0] ?? 0}`;
    this.listen();
  }

  listen() {
    this.input.addEventListener("input", () => this.suggest());
    this.input.addEventListener("focus", () => this.suggest());
    this.input.addEventListener("keydown", (event) => this.press(event));
    this.input.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    this.list.addEventListener("click", (event) => {
      if (event.target instanceof Element && event.target.closest("a")?.hash === location.hash) this.reset();
    });
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, ({ target }) => {
        if (target instanceof Node && target !== this.input && !this.popup.contains(target)) this.close();
      });
    }
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === this.input || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.input.focus();
    });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.isComposing) return;
    if (event.key === "Escape" && !this.popup.hidden) {
      event.preventDefault();
      this.close();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      this.step(event.key === "ArrowDown" ? 1 : -1);
    }
  }

  /** @param {number} by */
  step(by) {
    if (this.popup.hidden) {
      this.suggest();
    } else if (this.options.length > 0) {
      this.activate(
        this.active < 0 && by < 0 ? this.options.length - 1 : (this.active + by + this.options.length) % this.options.length,
      );
      this.options[this.active].scrollIntoView({ block: "nearest" });
    }
  }

  submit() {
    const text = this.input.value.trim();
    if (text === "") return;
    if (this.popup.hidden) this.suggest();
    const number = atomNumber(text);
    location.hash = this.options[this.active]?.getAttribute("href") ?? (number ? `#atom=${number}` : wordAddress(text));
    this.reset();
  }

  suggest() {
    const { model } = this;
    const text = this.input.value.trim();
    if (text === "") {
      this.close();
      return;
    }
    const { language, word } = model.parseTerm(text);
    const found = language ? matchWords([language], word, 15) : matchWords(model.languages, word, 6);
    const groups = found.map(({ language, indices }) => {
      const options = indices.map((index) => suggestion(wordAddress(language.term(index)), ...wordText(language, index)));
      return suggestionGroup(language.name, options);
    });
    const exact = found.length > 0 && found[0].tier <= 1;
    const number = atomNumber(text);
    const atoms = matchAtoms(model, text, 6).map((atom) => {
      const option = suggestion(atomAddress(atom), ...atomLabel(model, atom));
      option.dataset.atom = String(atom);
      return option;
    });
    if (atoms.length > 0) groups.splice(exact && !number ? groups.length : 0, 0, suggestionGroup("atoms", atoms));
    this.show(groups);
    // A longer word must not hide that the one asked for may be among those left out.
    const partial = language ? language.coded < language.total : !model.complete;
    const missing = groups.length === 0 || (partial && !exact && atoms.length === 0 && word !== "");
    if (missing) {
      this.status.replaceChildren(...(number ? [noSuchAtom(model, number)] : missReason(model, text)));
    } else {
      this.status.replaceChildren(`${counted(this.options.length, "suggestion")}. Choose with ↑, ↓ and Enter.`);
      this.activate(0);
    }
  }

  /** @param {HTMLElement[]} groups */
  show(groups) {
    this.list.replaceChildren(...groups);
    this.options = [...this.list.querySelectorAll("a")];
    this.active = -1;
    this.popup.hidden = false;
    this.popup.scrollTop = 0;
    this.input.setAttribute("aria-expanded", "true");
    this.input.removeAttribute("aria-activedescendant");
  }

  /** @param {number} place */
  activate(place) {
    this.options[this.active]?.setAttribute("aria-selected", "false");
    this.active = place;
    this.options[place].id = `suggestion-${place}`;
    this.options[place].setAttribute("aria-selected", "true");
    this.input.setAttribute("aria-activedescendant", this.options[place].id);
  }

  close() {
    this.show([]);
    this.popup.hidden = true;
    this.input.setAttribute("aria-expanded", "false");
  }

  reset() {
    this.input.value = "";
    this.close();
  }
}

/**
 * @param {string} href
 * @param {Child[]} label
 */
function suggestion(href, ...label) {
  return element("a", { href, role: "option", tabindex: "-1", "aria-selected": "false" }, element("bdi", {}, label));
}

/**
 * @param {string} name
 * @param {HTMLElement[]} options
 */
function suggestionGroup(name, options) {
  return element(
    "div",
    { role: "group", "aria-label": name },
    element("span", { class: "language", "aria-hidden": "true" }, name),
    options,
  );
}

/**
 * Returns "es:rey or ", with a short word of this model that reads left to right, or "or " if it has none.
 * @param {Model} model
 */
function exampleTerm(model) {
  const language = model.languages.slice(1).find(exampleWord) ?? model.languages[0];
  const word = exampleWord(language);
  const prefix = model.languages.length > 1 ? `${language.name}:` : "";
  return word ? `${prefix}${word} or ` : "or ";
}

/** @param {Language} language */
function exampleWord(language) {
  return Array.from({ length: Math.min(200, language.coded) }, (_, index) => language.words.at(index)).find((word) =>
    /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{4,6}$/u.test(word),
  );
}
