// A set's name as words: HALLMARK_TNFA_SIGNALING_VIA_NFKB reads "TNFA signaling via NFKB".

const wordsOf = (text) => new Set(text.trim().split(/\s+/));
const COLLECTIONS =
  /^(HALLMARK|REACTOME|GOBP|GOCC|GOMF|GO|KEGG_MEDICUS|KEGG|BIOCARTA|PID|WP|HP)_(?=.)/;
// Other words this short are taken for abbreviations, and keep their capitals.
const SHORT_WORDS = wordsOf(`ACID ACYL AGE AN AND ANTI ARE AS AT AXIS AXON BASE BETA BILE BIND BODY
  BOND BONE BUD BY CELL CLOT COLD CONE COPY CORD CORE DE DOSE DOWN DRUG DUAL DUCT EAR END ENDS EXIT
  EYE FAST FAT FATE FOAM FOR FREE FROM GAP GENE GERM GOOD GUT HAIR HEAD HEAT HEME HIGH HOST IN INTO ION
  IONS IRON IS LATE LEFT LENS LIFE LIKE LIMB LONG LOOP LOSS LOW LUNG MALE MASS MAST NECK NODE NON NOT
  NOVO OF OLD ON ONLY ONTO OR OUT PAIN PEAK POOR PORE POST PRE RATE RICH RISK ROLE SALT SITE SIZE SKIN
  SOFT STEM TAIL TERM THAT THE TIME TO TOLL TUBE TYPE UP UPON UREA VERY VIA VS WALL WITH ZINC ZONE`);
const SPELLINGS = new Map(
  "Notch RNAs mRNA tRNA rRNA miRNA ncRNA snRNA CoA cAMP cGMP GTPase GTPases ATPase Golgi NADPH"
    .split(" ")
    .map((word) => [word.toUpperCase(), word]),
);

function asWords(name, isGene) {
  if (/[a-z\s]/.test(name) || !name.includes("_")) return name;
  const words = name
    .replace(COLLECTIONS, "")
    .split("_")
    .filter(Boolean)
    .map((word, at) => {
      if (SPELLINGS.has(word)) return SPELLINGS.get(word);
      const isPlain = SHORT_WORDS.has(word) || (/^[A-Z]{5,}$/.test(word) && !isGene(word));
      return isPlain ? (at ? "" : word[0]) + word.slice(at ? 0 : 1).toLowerCase() : word;
    });
  // A half of a signature, so that "up" is not read as the way it went here.
  return (
    words
      .join(" ")
      .replace(/ up$/, " (up genes)")
      .replace(/ (DN|down)$/, " (down genes)") || name
  );
}

// Sets that would read alike are told apart by their collection, or else keep their names.
function titlesOf(names, isGene) {
  const repeats = (titles) => {
    const seen = new Map();
    for (const title of titles) seen.set(title, seen.has(title));
    return seen;
  };
  let titles = names.map((name) => asWords(name, isGene));
  const withCollection = (at) =>
    COLLECTIONS.test(names[at]) ? `${titles[at]} (${names[at].match(COLLECTIONS)[1]})` : titles[at];
  for (const clearer of [withCollection, (at) => names[at]]) {
    const repeated = repeats(titles);
    titles = titles.map((title, at) => (repeated.get(title) ? clearer(at) : title));
  }
  return titles;
}
