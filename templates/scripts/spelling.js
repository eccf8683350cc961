// Typed text brought to one spelling, as quizgen/reading/spelling.py does.
const SIGNS = {
  "-": "−‐‑‒–—―﹣➖", "*": "×·⋅∙∗✕", "/": "÷⁄∕", "=": "≈≃≅~≐→", "'": "’‘`ʼ٬", ".": "٫。", ",": "،、", "%": "٪",
  "(": "[{⟨〈【", ")": "]}⟩〉】", sqrt: "√", "": '$€£¥₹"“”\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u061c',
};
const PLAIN_SIGNS = new Map(Object.entries(SIGNS).flatMap(([plain, signs]) => [...signs].map((sign) => [sign, plain])));

// Unicode keeps each script's digits together, from zero to nine.
function digitValue(digit) {
  let value = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - value - 1))) value++;
  return value % 10;
}

function plainCharacters(text) {
  return text
    .replace(/(?<=log)[₀-₉]+/gi, "_($&)")
    .replace(/[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+(?![⁰¹²³⁴⁵⁶⁷⁸⁹]*[⁄/][₀-₉])/g, "^($&)")
    .replace(/(\d*) ?([¼-¾⅐-⅞]|[⁰¹²³⁴⁵⁶⁷⁸⁹]+[⁄/][₀-₉]+)/g, (_, whole, part) => (whole ? `${whole} ${part}` : ` (${part})`))
    .normalize("NFKC").replace(/(?!\d)\p{Nd}/gu, digitValue);
}

function plainSigns(text) {
  return [...text].map((sign) => PLAIN_SIGNS.get(sign) ?? sign).join("").replaceAll("**", "^").trim().replace(/^'/, "");
}
