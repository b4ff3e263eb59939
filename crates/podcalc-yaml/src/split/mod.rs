//! Cuts pasted text into documents, and leaves out what surrounds them.
//!
//! Documents are parsed one by one because serde_yaml loses all that follows a syntax error.

mod classify;

use std::mem;
use std::ops::Range;

pub use classify::{fence_language, has_manifest_key, is_shell};

use crate::describe::Opening;
use crate::lines::{Line, indentation, lines};
use crate::{Diagnostic, DocumentId, Span, code, markup, quoted};

const BYTE_ORDER_MARK: char = '\u{FEFF}';
/// `helm install` prints a chart's notes under this heading, after its manifests.
const HELM_NOTES: &str = "NOTES:";

#[derive(Default)]
pub struct Split {
    pub documents: Vec<Range<usize>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The spans of the diagnostics count from the start of `text`, which `file` names.
pub fn split(file: DocumentId, text: &str) -> Split {
    let mut splitter = Splitter { file, ..Splitter::default() };
    let mut printed_end = 0;
    for line in lines(text) {
        if line.offset < printed_end {
            continue;
        }
        if splitter.is_inside_manifest(line) {
            splitter.take_inner(line);
            continue;
        }
        let line = splitter.without_byte_order_mark(line);
        match splitter.take_printed(line, &text[line.offset..]) {
            Some(end) => printed_end = end,
            None => splitter.take(line),
        }
    }
    splitter.end_stretch();
    // A block scalar at the very end of a document keeps its line break.
    for document in &mut splitter.split.documents {
        document.end = text.len().min(document.end + 1);
    }
    splitter.split
}

/// Gathers a stretch of lines up to the next boundary, and then looks for the document in it.
#[derive(Default)]
struct Splitter<'a> {
    file: DocumentId,
    split: Split,
    /// The lines since the last boundary, from the first that is neither blank nor a comment.
    stretch: Vec<Line<'a>>,
    /// The indentation of the stretch's first line.
    base_indentation: usize,
    /// The stretch has an `apiVersion` or a `kind`.
    has_header: bool,
    /// The stretch has a line of YAML.
    has_yaml: bool,
    /// The indentation of the open Markdown fence.
    fence_indentation: Option<usize>,
    /// The stretch is Markdown prose or a block in another language, unless it holds a manifest's keys.
    is_likely_prose: bool,
    /// Set while the lines up to the next separator are left out.
    skipping: Option<Skip>,
    /// Only the first text that is left out gets a diagnostic.
    has_reported_left_out_text: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Skip {
    Quietly,
    /// The next line with content gets a warning.
    AfterEndMarker,
}

impl<'a> Splitter<'a> {
    /// Most lines are indented inside a manifest, where only a fence could end it. They need no closer look.
    fn is_inside_manifest(&self, line: Line<'_>) -> bool {
        let Some(margin) = line.text.as_bytes().get(..=self.base_indentation) else { return false };
        self.has_header && self.fence_indentation.is_none() && margin.iter().all(|byte| *byte == b' ')
    }

    /// Only the ends of a stretch decide what its document is. Of a whole dump's indented lines, the last of each run
    /// is enough, and keeping all would take as much memory as the text.
    fn take_inner(&mut self, line: Line<'a>) {
        const LINES_KEPT_WHOLE: usize = 1000;
        if self.stretch.len() > LINES_KEPT_WHOLE
            && self.stretch.last().is_some_and(|last| self.is_inside_manifest(*last))
            && !line.text.trim_end().is_empty()
        {
            self.stretch.pop();
        }
        self.stretch.push(line);
    }

    /// Files that were joined with `cat` have a byte order mark each.
    fn without_byte_order_mark(&self, line: Line<'a>) -> Line<'a> {
        if let Some(text) = line.text.strip_prefix(BYTE_ORDER_MARK)
            && (self.stretch.is_empty() || text.contains("---"))
        {
            return Line { offset: line.end() - text.len(), text };
        }
        line
    }

    /// If what kubectl printed for people starts at this line, takes all of it as one document, and gives its end.
    fn take_printed(&mut self, line: Line<'_>, rest: &str) -> Option<usize> {
        let is_in_yaml = self.has_yaml && indentation(line.text) > self.base_indentation;
        if is_in_yaml || self.skipping == Some(Skip::Quietly) || line.text.trim().is_empty() {
            return None;
        }
        let opening = Opening::of(rest).filter(|opening| opening.is_sure || !self.has_yaml)?;
        self.end_stretch();
        self.skipping = None;
        let end = line.offset + opening.length(rest);
        self.split.documents.push(line.offset..end);
        Some(end)
    }

    fn take(&mut self, line: Line<'a>) {
        let content = line.text.trim();
        let is_outermost = self.stretch.is_empty() || indentation(line.text) <= self.base_indentation;
        if is_outermost && let Some(after_dashes) = content.strip_prefix("---") {
            self.take_separator(line, after_dashes.trim_start());
        } else if self.is_fence(line) {
            self.take_fence(line);
        } else if content.is_empty() || content.starts_with('#') {
            if !self.stretch.is_empty() {
                self.stretch.push(line);
            }
        } else if self.skipping.is_some() {
            self.take_skipped(line);
        } else if line.text.trim_end() == "..." {
            self.end_stretch();
            self.skipping = Some(Skip::AfterEndMarker);
        } else if is_outermost && content == HELM_NOTES {
            self.end_stretch();
            self.report_left_out(line);
            self.skipping = Some(Skip::Quietly);
        } else if is_outermost && classify::is_shell(content) {
            self.end_stretch();
            self.report_left_out(line);
        } else {
            self.take_content(line);
        }
    }

    fn take_separator(&mut self, line: Line<'a>, after_dashes: &'a str) {
        self.end_stretch();
        self.skipping = None;
        if after_dashes.starts_with(['{', '[']) {
            self.base_indentation = 0;
            self.has_yaml = true;
            self.stretch.push(Line { offset: line.content_range().end - after_dashes.len(), text: after_dashes });
        }
        let stands_alone = after_dashes.is_empty() || after_dashes.starts_with('#');
        if indentation(line.text) > 0 || !stands_alone {
            let diagnostic = Diagnostic::recovered(self.span(line), "This line was read as a document separator.");
            let hint = markup!["kubectl needs ", code("---"), " alone at the start of its line."];
            self.split.diagnostics.push(diagnostic.hint(hint));
        }
    }

    fn is_fence(&self, line: Line<'_>) -> bool {
        if classify::fence_language(line.text).is_none() {
            return false;
        }
        match self.fence_indentation {
            Some(opening) => indentation(line.text) <= opening,
            // An indented fence inside a manifest belongs to one of its strings.
            None => indentation(line.text) == 0 || !self.has_header,
        }
    }

    fn take_fence(&mut self, line: Line<'a>) {
        let is_opening = self.fence_indentation.is_none();
        // What stands before an opening fence is prose, and so is what follows a closing one.
        self.is_likely_prose |= is_opening;
        self.report_left_out(line);
        self.end_stretch();
        self.skipping = None;
        if is_opening {
            self.fence_indentation = Some(indentation(line.text));
            self.is_likely_prose = !classify::fence_language(line.text).is_some_and(classify::is_manifest_language);
        } else {
            self.fence_indentation = None;
            self.is_likely_prose = true;
        }
    }

    fn take_skipped(&mut self, line: Line<'_>) {
        if self.skipping != Some(Skip::AfterEndMarker) || self.is_likely_prose {
            return;
        }
        let message = markup!["kubectl ignores what follows ", code("..."), ", and so does podcalc."];
        let hint = markup!["Put ", code("---"), " before the next document."];
        self.split.diagnostics.push(Diagnostic::warning(self.span(line), message).hint(hint));
        self.skipping = Some(Skip::Quietly);
    }

    fn take_content(&mut self, line: Line<'a>) {
        if self.stretch.is_empty() {
            self.base_indentation = indentation(line.text);
        }
        let content = line.text.trim_start();
        self.has_yaml = self.has_yaml || classify::is_yaml(content);
        self.has_header |= content.starts_with("apiVersion:") || content.starts_with("kind:");
        self.stretch.push(line);
    }

    /// Keeps the document in the stretch, if there is one, and starts a new stretch.
    fn end_stretch(&mut self) {
        let kept = self.document_lines();
        let mut stretch = mem::take(&mut self.stretch);
        let mut left_out = stretch[..kept.start].iter().chain(&stretch[kept.end..]);
        if let Some(line) = left_out.clone().find(|line| classify::is_quoted_manifest(line.text)) {
            self.report_quoted(*line);
        } else if let Some(line) = left_out.find(|line| !classify::is_empty_document(line.text)) {
            self.report_left_out(*line);
        }
        if !kept.is_empty() {
            self.split.documents.push(stretch[kept.start].offset..stretch[kept.end - 1].end());
        }
        // The vector is reused, to avoid an allocation for each document.
        stretch.clear();
        self.stretch = stretch;
        self.has_header = false;
        self.has_yaml = false;
    }

    /// Which lines of the stretch are its document.
    ///
    /// Text is left out only at the ends. In the middle it may be a typing mistake, which must give an error.
    fn document_lines(&self) -> Range<usize> {
        let lines = &self.stretch;
        if lines.iter().any(|line| classify::is_helm_heading(line.text)) {
            return 0..0;
        }
        if self.is_likely_prose && !lines.iter().any(|line| classify::has_manifest_key(line.text)) {
            return 0..0;
        }
        let Some(first) = lines.iter().position(|line| classify::is_yaml(line.text)) else { return 0..0 };
        let base = indentation(lines[first].text);
        let last = lines.iter().rposition(|line| classify::is_yaml(line.text) || is_indented_beyond(line.text, base));
        first..last.unwrap_or(first) + 1
    }

    fn report_quoted(&mut self, line: Line<'_>) {
        let message = markup!["This YAML is quoted with ", code(">"), ", so podcalc left it out."];
        let hint = markup!["Remove the ", code(">"), " from the start of each line."];
        self.split.diagnostics.push(Diagnostic::error(self.span(line), message).hint(hint));
    }

    fn report_left_out(&mut self, line: Line<'_>) {
        if self.has_reported_left_out_text {
            return;
        }
        self.has_reported_left_out_text = true;
        let message =
            markup!["podcalc ignored the lines that are not YAML, starting with ", quoted(line.text.trim()), "."];
        let diagnostic = Diagnostic::recovered(self.span(line), message);
        self.split.diagnostics.push(diagnostic.hint("Remove them before you give this to kubectl."));
    }

    fn span(&self, line: Line<'_>) -> Span {
        Span::new(self.file, line.content_range())
    }
}

fn is_indented_beyond(line: &str, base: usize) -> bool {
    indentation(line) > base && !line.trim().is_empty()
}

#[cfg(test)]
mod tests {
    use crate::DocumentId;

    #[test]
    fn a_long_document_ends_with_its_last_indented_line() {
        let document = format!("kind: ConfigMap\ndata:\n{}  last: 1\n", "  key: 1\n   \n".repeat(2000));
        let text = format!("{document}  \nThat is all of it\n");
        let split = super::split(DocumentId(1), &text);
        assert_eq!(split.documents.iter().map(|range| &text[range.clone()]).collect::<Vec<_>>(), [document]);
    }
}
