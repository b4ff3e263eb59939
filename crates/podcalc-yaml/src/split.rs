//! Cuts pasted text into documents, and leaves out what surrounds them.
//!
//! Documents are parsed one by one because serde_yaml loses all that follows a syntax error.

use std::ops::Range;

use super::{describe, line_span};
use crate::{Diagnostic, DocumentId, code, lines_with_offsets, markup, quoted};

/// Keys that show a stretch of text to be a manifest or a fragment of one.
const MANIFEST_KEYS: [&str; 8] =
    ["apiVersion", "kind", "metadata", "spec", "containers", "resources", "requests", "limits"];

#[derive(Default)]
pub struct Split {
    pub documents: Vec<Range<usize>>,
    pub diagnostics: Vec<Diagnostic>,
}

type Line<'a> = (usize, &'a str);

struct Splitter<'a> {
    file: DocumentId,
    split: Split,
    /// The lines since the last boundary, from the first that is neither blank nor a comment.
    lines: Vec<Line<'a>>,
    /// The indentation of the first of them.
    base: usize,
    /// The indentation of the open Markdown fence.
    fence: Option<usize>,
    /// The lines are Markdown prose or a block in another language, unless they hold a manifest's keys.
    doubtful: bool,
    /// Set while the lines up to the next separator are left out.
    skipping: Option<Skip>,
    has_header: bool,
    skipped_text: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Skip {
    Quietly,
    AfterEndMarker,
}

/// Spans in the result's problems count from the start of `text`, which `file` names.
pub fn split(file: DocumentId, text: &str) -> Split {
    let mut splitter = Splitter {
        file,
        split: Split::default(),
        lines: Vec::new(),
        base: 0,
        fence: None,
        doubtful: false,
        skipping: None,
        has_header: false,
        skipped_text: false,
    };
    for (offset, line) in lines_with_offsets(text) {
        // Most lines lie inside a document, where only a fence could end it.
        let is_inner =
            line.as_bytes().get(..=splitter.base).is_some_and(|start| start.iter().all(|byte| *byte == b' '));
        if is_inner && splitter.has_header && splitter.fence.is_none() {
            splitter.lines.push((offset, line));
            continue;
        }
        // Files joined with `cat` have a byte order mark each.
        let bare = line.strip_prefix('\u{FEFF}').filter(|_| splitter.lines.is_empty() || line.contains("---"));
        splitter.take(bare.map_or((offset, line), |bare| (offset + line.len() - bare.len(), bare)));
    }
    splitter.close();
    // A block scalar at the very end keeps its line break.
    for document in &mut splitter.split.documents {
        document.end = text.len().min(document.end + 1);
    }
    splitter.split
}

impl<'a> Splitter<'a> {
    fn take(&mut self, line: Line<'a>) {
        let (offset, text) = line;

        let (content, indent) = (text.trim(), indentation(text));
        let is_outermost = self.lines.is_empty() || indent <= self.base;

        if is_outermost && let Some(rest) = content.strip_prefix("---") {
            self.close();
            self.skipping = None;
            let rest = rest.trim_start();
            if rest.starts_with(['{', '[']) {
                self.base = 0;
                self.lines.push((offset + text.trim_end().len() - rest.len(), rest));
            }
            if indent > 0 || !(rest.is_empty() || rest.starts_with('#')) {
                let diagnostic = Diagnostic::recovered(
                    line_span(self.file, offset, text),
                    "This line was read as a document separator.",
                );
                self.split.diagnostics.push(diagnostic.hint(markup![
                    "kubectl wants ",
                    code("---"),
                    " alone at the start of its line."
                ]));
            }
        } else if self.is_fence(content, indent) {
            self.take_fence(line, content, indent);
        } else if content.is_empty() || content.starts_with('#') {
            if !self.lines.is_empty() {
                self.lines.push(line);
            }
        } else if self.skipping == Some(Skip::AfterEndMarker) && !self.doubtful {
            let diagnostic = Diagnostic::warning(
                line_span(self.file, offset, text),
                markup!["kubectl ignores what follows ", code("..."), ", and so does podcalc."],
            );
            self.split.diagnostics.push(diagnostic.hint(markup!["Put ", code("---"), " before the next document."]));
            self.skipping = Some(Skip::Quietly);
        } else if self.skipping.is_some() {
        } else if text.trim_end() == "..." {
            self.close();
            self.skipping = Some(Skip::AfterEndMarker);
        } else if is_outermost && (content == "NOTES:" || is_shell(content)) {
            self.close();
            self.skip(line);
            self.skipping = (content == "NOTES:").then_some(Skip::Quietly);
        } else {
            let is_describing = self.lines.first().is_some_and(|(_, first)| describe::opens(first));
            let opens_object = if is_describing {
                content.starts_with("Name:")
                    || has_manifest_key(content)
                    || content == "{"
                    || describe::top::is_header(content)
            } else {
                describe::opens(content)
            };
            if is_outermost && opens_object {
                self.close();
            }
            if self.lines.is_empty() {
                self.base = indent;
            }
            self.has_header |= content.starts_with("apiVersion:") || content.starts_with("kind:");
            self.lines.push(line);
        }
    }

    /// An indented fence inside a manifest belongs to one of its strings.
    fn is_fence(&self, content: &str, indent: usize) -> bool {
        (content.starts_with("```") || content.starts_with("~~~"))
            && self.fence.map_or(indent == 0 || !self.has_header, |opening| indent <= opening)
    }

    fn take_fence(&mut self, line: Line<'a>, content: &str, indent: usize) {
        let opens = self.fence.is_none();
        self.doubtful |= opens;
        self.skip(line);
        self.close();
        let language = content.trim_start_matches(['`', '~']).trim_start().to_lowercase();
        self.doubtful = !(opens && ["yaml", "yml", "kyaml", "json"].iter().any(|known| language.starts_with(known)));
        self.fence = opens.then_some(indent);
        self.skipping = None;
    }

    /// Ends the current stretch, and keeps the document in it if there is one.
    fn close(&mut self) {
        let mut lines = std::mem::take(&mut self.lines);
        self.has_header = false;
        let kept = self.document_lines(&lines);
        let is_remark =
            |(_, text): &&Line<'_>| matches!(text.trim(), "" | "null" | "~") || text.trim_start().starts_with('#');
        if let Some(line) = lines[..kept.start].iter().chain(&lines[kept.end..]).find(|line| !is_remark(line)) {
            self.skip(*line);
        }
        if let (Some((start, _)), Some((last, text))) = (lines[kept.clone()].first(), lines[kept].last()) {
            self.split.documents.push(*start..last + text.len());
        }
        lines.clear();
        self.lines = lines;
    }

    /// Text is dropped only from the ends. In the middle it may be a slip, which must be an error.
    fn document_lines(&self, lines: &[Line<'_>]) -> Range<usize> {
        if lines.first().is_some_and(|(_, first)| describe::opens(first)) {
            return 0..lines.len();
        }
        let is_helm_header = lines.iter().any(|(_, text)| {
            matches!(text.as_bytes(), [b'M' | b'H', ..]) && matches!(text.trim_end(), "MANIFEST:" | "HOOKS:")
        });
        if is_helm_header || (self.doubtful && !lines.iter().any(|(_, text)| has_manifest_key(text))) {
            return 0..0;
        }
        let Some(start) = lines.iter().position(|(_, text)| is_yaml(text)) else { return 0..0 };
        let base = indentation(lines[start].1);
        let last =
            lines.iter().rposition(|(_, text)| is_yaml(text) || (indentation(text) > base && !text.trim().is_empty()));
        start..last.unwrap_or(start) + 1
    }

    fn skip(&mut self, (offset, text): Line<'_>) {
        if !std::mem::replace(&mut self.skipped_text, true) {
            let message = markup!["Text around the YAML was left out, starting with ", quoted(text.trim()), "."];
            let diagnostic = Diagnostic::recovered(line_span(self.file, offset, text), message);
            self.split.diagnostics.push(diagnostic.hint("kubectl would need it removed."));
        }
    }
}

fn indentation(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}

fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.trim_start().trim_start_matches("- ").split_once(':')?;
    rest.chars().next().is_none_or(|c| c.is_whitespace() || !c.is_ascii()).then(|| key.trim_end())
}

fn has_manifest_key(line: &str) -> bool {
    key_of(line).is_some_and(|key| MANIFEST_KEYS.contains(&key.trim_matches(['{', '"', ' '])))
}

/// Tools print lines such as `Warning: ...`, but no key at the top of a manifest is capitalised.
fn is_yaml(line: &str) -> bool {
    let content = line.trim_start_matches(|c: char| c.is_whitespace() || ('\u{200B}'..='\u{200F}').contains(&c));
    let is_manifest_key = |key: &str| MANIFEST_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key));
    content.starts_with(['{', '}', '[', ']', '"', '\'', '“', '-', '–', '&', '<'])
        || content.split([':', ' ']).next().is_some_and(|word| MANIFEST_KEYS.contains(&word))
        || key_of(content)
            .is_some_and(|key| is_manifest_key(key) || !(key.contains(' ') || key.starts_with(char::is_uppercase)))
}

/// A prompt, a command, or the end of a here-document.
fn is_shell(content: &str) -> bool {
    let first = content.split(' ').next().unwrap_or(content);
    matches!(first, "$" | "%" | "❯" | "➜" | "PS" | "EOF" | "kubectl" | "helm" | "kustomize" | "cat" | "oc")
        || (first.contains('@') && first.ends_with(['$', '#', '%']))
        || (first.starts_with('[') && first.contains('@') && (content.contains("]$") || content.contains("]#")))
}
