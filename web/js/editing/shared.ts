// All that the extras use of the CodeMirror packages that the page has already. A second copy of those would not work.
// The build fails if a name is missing here.

export { indentUnit, syntaxTree } from "@codemirror/language";
export {
  Annotation,
  CharCategory,
  codePointAt,
  codePointSize,
  combineConfig,
  EditorSelection,
  EditorState,
  Facet,
  findClusterBreak,
  fromCodePoint,
  MapMode,
  Prec,
  RangeSet,
  RangeSetBuilder,
  RangeValue,
  StateEffect,
  StateField,
  Text,
  Transaction,
} from "@codemirror/state";
export {
  activateHover,
  Decoration,
  Direction,
  EditorView,
  getDialog,
  getPanel,
  getTooltip,
  hoverTooltip,
  keymap,
  logException,
  runScopeHandlers,
  showDialog,
  showPanel,
  showTooltip,
  ViewPlugin,
  WidgetType,
} from "@codemirror/view";
