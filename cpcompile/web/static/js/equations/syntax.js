// Highlighting and indenting. They only help the eye: the server decides what the text means.

import { StreamLanguage } from "../../vendor/codemirror.js";

const SECTIONS = ["title", "description", "numbers", "equations", "imagefile"];
const BARE_LABEL = new RegExp(
  `^\\s*(${SECTIONS.join("|")}|singlecharactervariables\\?|duplicatevarvaluesok\\?|` +
    "divides must be exact\\?)\\s*$",
  "i",
);
const HEADER = /^\p{L}[\p{L}\p{N} _-]{0,40}:(?!=)/u;
const PROSE = /^(title|description|image)/i;
const DATA = /^data\s/i;
const NEGATION = /^not(?=\s+[\p{L}\d(["])/iu;
const WORD = /^[\p{L}_?][\p{L}\p{M}\p{N}_?]*/u;
const INDENT = 2;

const anyOf = (words) =>
  words
    .map((word) => word.replace(/[^\p{L}]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`))
    .join("|");

/** The patterns that follow from the server's lists of signs and keywords. */
function patternsOf({
  brackets,
  raised_digits,
  signs,
  operator_words,
  keywords,
  block_keywords,
  quoted,
}) {
  const blocks = anyOf(block_keywords);
  return {
    keyword: new RegExp(`^(${anyOf(keywords)})(?=\\s+[\\p{L}\\d({[?"])`, "iu"),
    block: new RegExp(
      `^(${blocks})(?=\\s+[\\p{L}\\d({["-])(?!\\s+(${anyOf(operator_words)})\\s+\\p{L}+\\s*=)`,
      "iu",
    ),
    choice: /^if(?=\s.*\bthen\b)/i,
    operatorWord: new RegExp(`^(${anyOf([...operator_words, "not"])})$`, "iu"),
    sign: new RegExp(`^(${anyOf(signs.toSorted((a, b) => b.length - a.length))})`, "u"),
    quoted: new RegExp(`^(${quoted})`),
    closers: Object.values(brackets).join("") + raised_digits,
    punctuation: `${Object.entries(brackets).flat().join("")},:`,
  };
}

/** The classic section that this line starts, if any. */
function sectionOf(line, state) {
  const mark = /^\s*([\x01-\x08])/.exec(line);
  if (mark) return SECTIONS[mark[1].charCodeAt(0) - 1] ?? "flag";
  const canBeLabel = state.section || !state.hasText;
  return canBeLabel ? BARE_LABEL.exec(line)?.[1].toLowerCase() : undefined;
}

/** Gives a style if the whole line has just one. */
function startLine(stream, state) {
  const indent = stream.indentation();
  Object.assign(state, { afterOperand: false, atStart: true, rest: null, opens: false, indent });
  if (stream.string.trim() && indent <= state.dataIndent) state.dataIndent = Infinity;
  if (indent > state.dataIndent) return void (state.rest = "data");
  const section = sectionOf(stream.string, state);
  if (section) state.section = section;
  const isComment = !section && /^\s*[;#]/.test(stream.string);
  state.isLogic ||= !state.hasText && /^\s*\[\w+]\s*$/.test(stream.string);
  state.hasText ||= !isComment;
  if (section || (state.isLogic && /^\s*\[/.test(stream.string))) return "heading";
  if (["title", "description", "imagefile"].includes(state.section)) return "string";
  return isComment ? "comment" : undefined;
}

function token(stream, state, patterns) {
  const whole = stream.sol() && startLine(stream, state);
  if (whole) return (stream.skipToEnd(), whole);
  if (stream.eatSpace()) return null;
  if (state.isLogic) return stream.match(/^\w+=/) ? "propertyName" : (stream.skipToEnd(), null);
  if (state.rest === "data") return entryToken(stream, state);
  if (state.rest === "prose" && !stream.match(/^#(?!\S)/, false)) {
    stream.match(/^\S+/);
    return "string";
  }
  if (stream.match(/^#.*/)) return "comment";
  return statementToken(stream, state, patterns);
}

/** In data, # is a wall and starts no comment. */
function entryToken(stream, state) {
  if (state.opens && stream.match(/^#\s*\p{L}{2}.*/u)) return "comment";
  if (state.opens) Object.assign(state, { opens: false, dataIndent: Infinity });
  if (stream.match(/^[-+]?\d+/)) return "number";
  if (stream.match(/^[-._,|;+=·]+/)) return "punctuation";
  stream.match(/^[^\s.,|;]+/);
  return "labelName";
}

function statementToken(stream, state, patterns) {
  const { afterOperand, atStart } = state;
  Object.assign(state, { afterOperand: false, atStart: false, opens: false });
  if (stream.eat(";")) {
    Object.assign(state, { atStart: true, rest: null });
    return "punctuation";
  }
  if (atStart && !state.section && stream.match(patterns.block)) return "keyword";
  const header = atStart && !state.section && stream.match(HEADER, false)?.[0];
  if (header && !/\s(in|if|while)\s/i.test(header)) {
    stream.match(HEADER);
    state.rest = DATA.test(header) ? "data" : PROSE.test(header) ? "prose" : "setting";
    if (state.rest === "data") Object.assign(state, { opens: true, dataIndent: state.indent });
    return "propertyName";
  }
  if (stream.match(patterns.quoted)) return ((state.afterOperand = true), "string");
  if (state.rest === "setting" && stream.match(/^("|[^;#"]+)/)) return "number";
  if (atStart && stream.match(patterns.keyword)) return "keyword";
  if (!afterOperand && (stream.match(NEGATION) || stream.match(patterns.choice))) return "keyword";
  if (stream.match(/^\d+/)) return ((state.afterOperand = true), "number");
  if (stream.match(WORD)) {
    // No word is reserved: AND is an operator only where an operator must stand.
    if (afterOperand && patterns.operatorWord.test(stream.current())) {
      state.afterOperand = /^not$/i.test(stream.current());
      return "keyword";
    }
    state.afterOperand = true;
    return stream.peek() === "(" ? "typeName" : "variableName";
  }
  if (stream.match(patterns.sign)) return "operator";
  const sign = stream.next();
  state.afterOperand = patterns.closers.includes(sign);
  if (sign === ":") Object.assign(state, { atStart: true, opens: true });
  return patterns.punctuation.includes(sign) ? "punctuation" : "operator";
}

/** `grammar` comes from source/grammar.py. A line after one that ends in a colon is indented. */
export function puzzleLanguage(grammar) {
  const patterns = patternsOf(grammar);
  return StreamLanguage.define({
    startState: () => ({ section: null, hasText: false, indent: 0, dataIndent: Infinity }),
    token: (stream, state) => token(stream, state, patterns),
    blankLine: (state) => void (state.opens = false),
    indent: (state) => (state.opens ? state.indent + INDENT : null),
    languageData: { commentTokens: { line: "#" } },
  });
}
