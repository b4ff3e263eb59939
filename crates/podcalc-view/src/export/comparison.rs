//! A comparison as Markdown, to be posted as it is on a pull request.

use podcalc_yaml::{Markup, Piece, Severity, count};

use super::markdown::{Align, code, document, list, prose, table, text};
use super::{left_out, summary};
use crate::Tone;
use crate::compare::{Comparison, FieldChange, ObjectChange, ObjectFinding, Sides, TotalChange, Verdict};

/// GitHub refuses a comment of over 65,536 characters. The rest is for the closing lines, and for what a script adds.
const MOST_BYTES: usize = 60_000;
const MOST_FINDINGS: usize = 25;
const MOST_TOTALS: usize = 50;
/// The API server's messages quote the user's values at any length.
const LONGEST_SENTENCE: usize = 600;

pub fn comparison(sides: &Sides<'_>, comparison: &Comparison) -> String {
    document(blocks(comparison, unread_parts(sides)))
}

fn unread_parts(sides: &Sides<'_>) -> Vec<String> {
    let [old_files, new_files] = sides.unread_files;
    let shared = left_out::in_markdown(sides.after, "your YAML", new_files);
    if shared == left_out::in_markdown(sides.before, "your YAML", old_files) {
        return vec![shared];
    }
    vec![
        left_out::in_markdown(sides.before, "the baseline", old_files),
        left_out::in_markdown(sides.after, "the new YAML", new_files),
    ]
}

/// `warnings` go above the verdict.
pub(super) fn blocks(comparison: &Comparison, warnings: Vec<String>) -> Vec<String> {
    let mut comment = Comment::default();
    for warning in warnings {
        comment.add(warning);
    }
    // The verdict is short, and is never left out.
    comment.blocks.push(verdict(&comparison.verdict));
    comment.add(new_findings(&comparison.findings.new));
    comment.add(resolved_findings(&comparison.findings.resolved));
    comment.add(totals(&comparison.totals));
    comment.blocks.push(format!("**{}**", comparison.extent()));
    add_objects(&mut comment, &comparison.objects);
    if comment.is_cut {
        comment
            .blocks
            .push("This report was shortened to fit in a comment. `podcalc diff --explain` prints all of it.".into());
    }
    comment.blocks.push(format!("podcalc, for Kubernetes {}.", comparison.kubernetes[1]));
    comment.blocks
}

#[derive(Default)]
struct Comment {
    blocks: Vec<String>,
    is_cut: bool,
}

impl Comment {
    fn room(&self) -> usize {
        MOST_BYTES.saturating_sub(self.blocks.iter().map(|block| size(block)).sum())
    }

    /// Leaves out the whole block if it does not fit, so that no table or fold is left open.
    fn add(&mut self, block: String) -> bool {
        let fits = size(&block) <= self.room();
        if fits {
            self.blocks.push(block);
        }
        self.is_cut |= !fits;
        fits
    }
}

/// With the blank line after it.
fn size(block: &str) -> usize {
    block.len() + 2
}

fn verdict(verdict: &Verdict) -> String {
    let mark = match verdict.tone {
        Tone::Bad => "❌ ",
        Tone::Caution => "⚠️ ",
        Tone::Good => "✅ ",
        Tone::Plain => "",
    };
    let details = list(verdict.details.iter().map(|detail| prose(&shortened(detail))));
    format!("### {mark}{}\n\n{details}", prose(&shortened(&verdict.headline))).trim_end().into()
}

fn shortened(sentence: &Markup) -> Markup {
    let mut short = Markup::default();
    let mut room = LONGEST_SENTENCE;
    for piece in sentence.pieces() {
        let (Piece::Words(words) | Piece::Code(words)) = piece;
        let kept: String = words.chars().take(room).collect();
        room -= kept.chars().count();
        match piece {
            Piece::Words(_) => short.push_words(&kept),
            Piece::Code(_) => short.push(crate::code(&kept)),
        }
        if kept.len() < words.len() {
            short.push_words("…");
            break;
        }
    }
    short
}

/// Suggestions are folded away, so that the errors and warnings stand out.
fn new_findings(findings: &[ObjectFinding]) -> String {
    let (problems, suggestions) = findings.split_at(findings.partition_point(|it| it.notice.severity > Severity::Info));
    let mut blocks = Vec::new();
    if !problems.is_empty() {
        blocks.push(format!("#### {}\n\n{}", count(problems.len(), "new problem"), finding_list(problems, true)));
    }
    if !suggestions.is_empty() {
        blocks.push(folded(&count(suggestions.len(), "new suggestion"), &finding_list(suggestions, true)));
    }
    blocks.join("\n\n")
}

fn resolved_findings(findings: &[ObjectFinding]) -> String {
    if findings.is_empty() {
        return String::new();
    }
    format!("#### {}\n\n{}", count(findings.len(), "resolved finding"), finding_list(findings, false))
}

fn finding_list(findings: &[ObjectFinding], with_hints: bool) -> String {
    let mut items = Vec::new();
    for ObjectFinding { kind, name, notice, .. } in findings.iter().take(MOST_FINDINGS) {
        let mut notice = notice.clone();
        notice.message = shortened(&notice.message);
        notice.hint = if with_hints { notice.hint.as_ref().map(shortened) } else { None };
        let mut about = Vec::new();
        if !kind.is_empty() {
            about.push(format!("{} {}", text(kind), prose(&podcalc_yaml::quoted(name))));
        }
        if let Some((rule, _)) = &notice.rule {
            about.push(format!("rule {}", code(rule)));
        }
        let about = if about.is_empty() { String::new() } else { format!(" ({})", about.join(", ")) };
        items.push(summary::notice(&notice) + &about);
    }
    if findings.len() > MOST_FINDINGS {
        items.push(format!("and {} more", findings.len() - MOST_FINDINGS));
    }
    list(items)
}

fn totals(totals: &[TotalChange]) -> String {
    if totals.is_empty() {
        return String::new();
    }
    let columns = [("What", Align::Left), ("Before", Align::Right), ("After", Align::Right), ("Change", Align::Right)];
    let rows = totals.iter().take(MOST_TOTALS).map(total_row);
    let mut block = format!("#### Totals and headroom\n\n{}", table(columns, rows));
    if totals.len() > MOST_TOTALS {
        block += &format!("\n\nAnd {} more.", totals.len() - MOST_TOTALS);
    }
    block
}

fn total_row(total: &TotalChange) -> [String; 4] {
    [prose(&total.label), text(&total.before), text(&total.after), text(&total.difference)]
}

/// If they do not all fit, the cgroup files go first, and then the last objects.
fn add_objects(comment: &mut Comment, objects: &[ObjectChange]) {
    let whole: Vec<String> = objects.iter().map(|change| object(change, true)).collect();
    if whole.iter().map(|block| size(block)).sum::<usize>() <= comment.room() {
        comment.blocks.extend(whole);
        return;
    }
    comment.is_cut = true;
    for (index, change) in objects.iter().enumerate() {
        if !comment.add(object(change, false)) {
            comment.blocks.push(format!("And {}.", count(objects.len() - index, "more object")));
            return;
        }
    }
}

fn object(object: &ObjectChange, with_cgroup_files: bool) -> String {
    let mut blocks = vec![format!("#### {} {}, {}", text(&object.kind), code(&object.name), object.change)];
    if !object.fields.is_empty() {
        blocks.push(fields(&object.fields));
    }
    if with_cgroup_files && !object.cgroup_files.is_empty() {
        blocks.push(folded(&count(object.cgroup_files.len(), "cgroup value"), &fields(&object.cgroup_files)));
    }
    blocks.join("\n\n")
}

fn folded(title: &str, body: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{body}\n\n</details>")
}

fn fields(changes: &[FieldChange]) -> String {
    table([("What", Align::Left), ("Before", Align::Left), ("After", Align::Left)], changes.iter().map(row))
}

fn row(change: &FieldChange) -> [String; 3] {
    [text(&change.label()), value(change.before.as_deref()), value(change.after.as_deref())]
}

fn value(value: Option<&str>) -> String {
    value.map_or_else(|| "none".into(), code)
}
