// A search that forgives spelling: "TNF alpha", "NF-κB signalling" and "EMT" all find their sets.

const SPELLED_ALIKE = [
  [/([a-z]{3})([A-Z][a-z])/g, "$1 $2"],
  [/.+/gs, (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()],
  [/[^\p{L}\p{N}]+/gu, " "],
  [/alpha|α/g, "a"],
  [/beta|β/g, "b"],
  [/gamma|γ/g, "g"],
  [/kappa|κ/g, "k"],
  [/\bifn/g, "interferon "],
  [/\binterleukin/g, "il"],
  [/tumou?r necrosis factor/g, "tnf"],
  [/transforming growth factor/g, "tgf"],
  [/\bemt\b/g, "epithelial mesenchymal transition"],
  [/\boxphos\b/g, "oxidative phosphorylation"],
  [/\bupr\b/g, "unfolded protein response"],
  [/\bros\b/g, "reactive oxygen species"],
  [/\becm\b/g, "extracellular matrix"],
  [/\btp53/g, "p53"],
  [/[ao]e(?=[a-z])/g, "e"],
  [/(?<=[a-z]{3})our/g, "or"],
  [/(?<=[a-z]{3})is(?=at|e|ing)/g, "iz"],
  [/ll/g, "l"],
  [/(?<=[a-z]{3}[^si\s])s\b/g, ""],
];
const keyWords = (text) =>
  SPELLED_ALIKE.reduce((key, [from, to]) => key.replace(from, to), text)
    .split(" ")
    .filter(Boolean);

const VAGUE = keyWords("pathway signaling response genes targets the of and");

// Whether one slip at most (a letter added, lost, changed or exchanged) parts two words.
function isOneSlipApart(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const sameAfter = (i, j) => a.slice(at + i) === b.slice(at + j);
  const exchanged = a[at] === b[at + 1] && a[at + 1] === b[at] && sameAfter(2, 2);
  return sameAfter(1, 1) || sameAfter(1, 0) || sameAfter(0, 1) || exchanged;
}

// From a query to the places of the names that match it.
function nameSearch(names) {
  let keys;
  const keyOf = (name) => {
    const words = keyWords(name);
    return { words, text: words.join(""), starts: startsOf(words.map((word) => word.length)) };
  };
  function holds({ words, text, starts }, term, forgiving) {
    const isLong = /^\D{5}/.test(term);
    const fits = (start) =>
      text.startsWith(term, start) &&
      // "IL2" is not IL23.
      !(
        /\d$/.test(term) &&
        /\d/.test(text[start + term.length]) &&
        !starts.includes(start + term.length)
      );
    if (starts.some(fits) || (isLong && text.includes(term))) return true;
    return forgiving && isLong && words.some((word) => isOneSlipApart(word, term));
  }
  return (query) => {
    if (!query.trim()) return range(names.length);
    keys ??= names.map(keyOf);
    const every = keyWords(query);
    const telling = every.filter((term) => !VAGUE.includes(term));
    // A letter or two, as in "TNF a" and "NF kb", may belong to the word before.
    const matches = (key, terms, forgiving) =>
      terms.length &&
      terms.every((term, at) => {
        if (at && term.length <= 2 && holds(key, terms[at - 1] + term)) return true;
        const isTag = terms.length > 1 && term.length === 1;
        return isTag ? key.words.includes(term) : holds(key, term, forgiving);
      });
    const literal = query.trim().toLowerCase();
    const attempts = [
      (at) => matches(keys[at], every),
      (at) => names[at].toLowerCase().includes(literal),
      (at) => matches(keys[at], telling),
      (at) => matches(keys[at], telling, true),
    ];
    for (const attempt of attempts) {
      const found = range(names.length).filter(attempt);
      if (found.length) return found;
    }
    return [];
  };
}

// From a query to the genes that it names, and its other words.
function geneSearch(names) {
  const places = new Map(names.map((name, gene) => [name.toLowerCase(), gene]));
  return (query) => {
    const text = query.trim();
    const words = places.has(text.toLowerCase()) ? [text] : text.split(/[\s,;]+/).filter(Boolean);
    const found = words.map((word) => places.get(word.toLowerCase()));
    return {
      genes: [...new Set(found.filter((gene) => gene !== undefined))],
      others: words.filter((_, at) => found[at] === undefined),
    };
  };
}
