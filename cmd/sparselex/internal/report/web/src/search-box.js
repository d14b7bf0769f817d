import { atomAddress, wordAddress } from "./address.js";
import { atomLabel } from "./atom-card.js";
import { noSuchAtom } from "./atom-view.js";
import { byId, element } from "./dom.js";
import { fold } from "./fold.js";
import { atomNumber, closeness, matchAtoms, matchWords } from "./match.js";
import { isInLabels, missReason } from "./miss-view.js";
import { model } from "./model.js";
import { counted, wordText } from "./parts.js";

/** A combo box whose suggestions are links, grouped by language. */
export class SearchBox {
  constructor() {
    this.input = /** @type {HTMLInputElement} */ (byId("search"));
    this.popup = byId("popup");
    this.list = byId("suggestions");
    this.status = byId("search-status");
    /** @type {HTMLElement[]} */
    this.options = [];
    this.active = -1;
    /** @type {string[]} the word, if any, that the one being looked for is to be compared with */
    this.partner = [];
    this.prompt = `Find a word, ${exampleTerm()}atom ${model.featured[0] ?? 0}`;
    this.close();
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
    document.addEventListener("click", ({ target }) => {
      const control = target instanceof Element && target.closest("[role=option], [data-compare]");
      if (control instanceof HTMLAnchorElement && control.hash === location.hash) this.reset();
      if (control instanceof HTMLButtonElement) this.askForPartnerOf(control.dataset.compare ?? "");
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

  /** @param {string} term */
  askForPartnerOf(term) {
    this.partner = [term];
    this.input.value = "";
    this.input.placeholder = `Compare ${term} with…`;
    this.input.focus();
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

  /** Returns what was typed, without the blanks around it or after a language's name. */
  typed() {
    const text = this.input.value.trim();
    const { word } = model.parseTerm(text);
    return text.slice(0, text.length - word.length) + word.trimStart();
  }

  submit() {
    const text = this.typed();
    if (text === "") return;
    if (this.popup.hidden) this.suggest();
    const number = atomNumber(text);
    const asTyped = number ? `#atom=${number}` : wordAddress(...this.partner, text);
    location.hash = this.options[this.active]?.getAttribute("href") ?? asTyped;
    this.reset();
  }

  /** Lists the suggestions, and chooses the first only if it is what was asked for. Enter must not open another word in its place. */
  suggest() {
    const { partner } = this;
    const text = this.typed();
    if (text === "" && partner.length === 0) {
      this.close();
      return;
    }
    const { language, word } = model.parseTerm(text);
    const found = text === "" ? [] : matchWords(language ? [language] : model.languages, word, language ? 15 : 6);
    const groups = found.map(({ language, indices }) => {
      const options = indices.map((index) =>
        suggestion(wordAddress(...partner, language.term(index)), ...wordText({ language, index })),
      );
      return suggestionGroup(model.languages.length > 1 ? language.title : "Words", options);
    });
    const atoms = partner.length > 0 ? [] : matchAtoms(text, 6);
    const number = atomNumber(text);
    const isWord = found[0]?.best <= closeness.alike && !(number && atoms.length > 0);
    const isAtom =
      atoms.length > 0 &&
      (atoms[0] === Number(number ?? text) || fold(model.atoms[atoms[0]].name ?? "") === fold(text.replace(/^atom\s+/i, "")));
    if (atoms.length > 0) groups.splice(isWord ? groups.length : 0, 0, this.atomGroup(atoms));
    this.show(groups);
    const choice = groups.length > 0 ? `${counted(this.options.length, "suggestion")}. Choose with ↑, ↓ and Enter.` : "";
    if (isWord || isAtom) this.activate(0);
    if (isWord || isAtom || word === "") this.tell(choice || "Type the second word.");
    else if (number) this.tell(noSuchAtom(number));
    else if (isInLabels(found)) this.tell("These labels hold it. Enter lists more.");
    else this.tell(...missReason(text), ` ${choice}`);
  }

  /** @param {Child[]} message */
  tell(...message) {
    this.status.replaceChildren(element("span", {}, message));
  }

  /** @param {number[]} atoms */
  atomGroup(atoms) {
    const options = atoms.map((atom) => {
      const option = suggestion(atomAddress(atom), ...atomLabel(atom));
      option.dataset.atom = String(atom);
      return option;
    });
    return suggestionGroup("Atoms", options);
  }

  /** @param {HTMLElement[]} groups */
  show(groups) {
    this.list.replaceChildren(...groups);
    this.options = [...this.list.querySelectorAll("a")];
    this.active = -1;
    this.popup.hidden = false;
    this.list.hidden = groups.length === 0;
    this.list.scrollTop = 0;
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
    this.partner = [];
    this.input.placeholder = this.prompt;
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

/** Returns "es:rey or ", with a short word of this model that reads left to right, or "or " if it has none. */
function exampleTerm() {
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
