//! The answers as Markdown, short enough for a comment on a pull request.

use podcalc_core::Analysis;
use podcalc_yaml::{Severity, count};

use super::answers::{formula, heading};
use super::markdown::{Align, code, document, list, prose, table, text};
use super::{left_out, panels, reported};
use crate::{Breakdown, Cell, Cgroups, Explanation, Group, Notice, Overview, Panel, Row, TableSettings, Total};

const MAX_NOTICES: usize = 50;
const ROWS_ARE_FOR_ONE_POD: &str = "The figures in each row are for one pod.";

/// What goes into a summary, beside the diagnostics and findings.
#[derive(Default)]
pub struct Summary<'a> {
    pub with_table: bool,
    pub explanations: &'a [Explanation],
    pub panels: &'a [Panel],
    /// A message for each file that could not be opened.
    pub unread_files: &'a [String],
}

pub fn markdown_of(analysis: &Analysis, overview: &Overview, summary: &Summary<'_>) -> String {
    let mut blocks = vec![left_out::in_markdown(analysis, "your YAML", summary.unread_files)];
    blocks.extend(reported::in_markdown(analysis, summary.explanations));
    if summary.with_table && overview.workloads > 1 {
        blocks.extend(whole_table(overview, &crate::groups(analysis)));
    }
    blocks.extend(summary.explanations.iter().flat_map(answers));
    blocks.extend(summary.panels.iter().flat_map(|panel| panels::panel(panel, overview)));
    blocks.extend(closing(overview));
    document(blocks)
}

/// The table in the order that the page has it, with totals unless it is filtered.
pub(super) fn filtered_table(analysis: &Analysis, overview: &Overview, settings: &TableSettings) -> Vec<String> {
    if overview.workloads == 0 {
        return Vec::new();
    }
    let filter = &settings.filter;
    let groups = crate::table(analysis, settings, usize::MAX).groups;
    if filter.trim().is_empty() {
        return whole_table(overview, &groups);
    }
    let all = count(overview.groups, "workload");
    let title = format!("### {} of {all}, filtered by {}", groups.len(), code(filter.trim()));
    if groups.is_empty() {
        return vec![title, "No workload matches the filter.".into()];
    }
    vec![title, workloads(&groups, &[]), ROWS_ARE_FOR_ONE_POD.into()]
}

fn whole_table(overview: &Overview, groups: &[Group]) -> Vec<String> {
    let title = format!("### {}", count(groups.len(), "workload"));
    let mut blocks = vec![title, workloads(groups, &overview.totals), ROWS_ARE_FOR_ONE_POD.into()];
    blocks.extend(overview.limits_note.as_deref().map(text));
    blocks
}

/// The diagnostics and findings, and a line on what was read.
pub(super) fn closing(overview: &Overview) -> Vec<String> {
    let mut blocks = Vec::new();
    if !overview.notices.is_empty() {
        let unlisted = overview.notices.len().saturating_sub(MAX_NOTICES) + overview.omitted;
        let mut items: Vec<String> = overview.notices.iter().take(MAX_NOTICES).map(notice).collect();
        if unlisted > 0 {
            items.push(format!("and {unlisted} more"));
        }
        blocks.push("### Problems".into());
        blocks.push(list(items));
    }
    let read =
        if overview.summary.is_empty() { "podcalc found no workload or node in your YAML." } else { &overview.summary };
    blocks.push(format!("podcalc, for Kubernetes {}. {}", overview.release, text(read)));
    blocks
}

fn workloads(groups: &[Group], totals: &[Total]) -> String {
    let columns = [
        ("Workload", Align::Left),
        ("Namespace", Align::Left),
        ("Pods", Align::Right),
        ("CPU request", Align::Right),
        ("CPU limit", Align::Right),
        ("Memory request", Align::Right),
        ("Memory limit", Align::Right),
        ("QoS", Align::Left),
        ("Status", Align::Left),
    ];
    let mut rows = Vec::new();
    for group in groups {
        rows.push(workload_row(&group.row));
        rows.extend(group.members.iter().map(|(_, member)| workload_row(member)));
    }
    table(columns, rows.into_iter().chain(totals.iter().map(total_row)))
}

fn workload_row(row: &Row) -> [String; 9] {
    let [cpu_request, cpu_limit, memory_request, memory_limit] = row.amounts.each_ref().map(amount);
    let indent = if row.is_member { "↳ " } else { "" };
    [
        format!("{indent}{} {}", text(&row.kind), code(&row.name)),
        code(&row.namespace),
        row.replicas.to_string(),
        cpu_request,
        cpu_limit,
        memory_request,
        memory_limit,
        row.qos.to_string(),
        text(&row.status),
    ]
}

fn total_row(total: &Total) -> [String; 9] {
    let [cpu_request, cpu_limit, memory_request, memory_limit] = total.amounts.each_ref().map(amount);
    [
        format!("**{}**", text(&total.label)),
        String::new(),
        total.pods.to_string(),
        cpu_request,
        cpu_limit,
        memory_request,
        memory_limit,
        String::new(),
        String::new(),
    ]
}

fn amount(cell: &Cell) -> String {
    text(&cell.text())
}

/// One workload's four answers in short.
fn answers(explanation: &Explanation) -> Vec<String> {
    let mut blocks = heading(explanation);
    blocks.push(resources_table(&explanation.breakdown));
    blocks.push(verdicts_and_caveats(explanation));
    blocks.push("<details><summary>Cgroups</summary>".into());
    blocks.push(cgroups_table(&explanation.cgroups));
    blocks.push("</details>".into());
    blocks
}

fn resources_table(breakdown: &Breakdown) -> String {
    let columns = [
        ("Resource", Align::Left),
        ("Request", Align::Right),
        ("Limit for quota", Align::Right),
        ("Cap on the pod", Align::Right),
        ("Working", Align::Left),
    ];
    let rows = breakdown.resources.iter().map(|resource| {
        [
            text(&resource.title),
            text(&resource.request.text),
            text(&resource.accounted.text),
            text(&resource.enforced.text),
            formula(&resource.formula),
        ]
    });
    table(columns, rows)
}

fn verdicts_and_caveats(explanation: &Explanation) -> String {
    let Explanation { breakdown, qos, cgroups, fit, .. } = explanation;
    let mut items = vec![format!("**QoS: {}.** {}", qos.class, prose(&qos.reason.text))];
    if !fit.summary.is_empty() {
        let message = fit.message.as_deref().map(code).unwrap_or_default();
        items.push(format!("**Fit:** {} {message}", prose(&fit.summary)).trim_end().into());
    }
    for footer in [&breakdown.footer, &qos.footer, &cgroups.footer, &fit.footer] {
        for caveat in &footer.caveats {
            items.push(format!("Note: {}", prose(&caveat.text)));
        }
    }
    list(items)
}

/// The files of the pod's own cgroups that its manifest bears on, where their value is known.
fn cgroups_table(cgroups: &Cgroups) -> String {
    let mut rows = Vec::new();
    for level in cgroups.levels.iter().filter(|level| level.is_own) {
        for file in level.files.iter().filter(|file| !file.is_minor) {
            if let Some(value) = &file.value {
                rows.push([code(&level.title), code(&file.name), code(value)]);
            }
        }
    }
    table([("Cgroup", Align::Left), ("File", Align::Left), ("Value", Align::Left)], rows)
}

pub(super) fn notice(notice: &Notice) -> String {
    let word = match notice.severity {
        Severity::Error => "Error",
        Severity::Warning => "Warning",
        Severity::Info => "Note",
    };
    let file = notice.location.file.as_deref().map(|file| format!("{} ", code(file))).unwrap_or_default();
    format!("**{word}**, {file}line {}: {}", notice.location.line, prose(&notice.message_and_hint()))
}

#[cfg(test)]
mod tests {
    use podcalc_core::{Analyzer, Source};
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;
    use crate::Question;
    use crate::export::markdown;

    fn exported(names: &[&str]) -> String {
        let pod = |name: &&str| {
            let container = serde_json::json!({"name": name, "resources": {"requests": {"cpu": "250m"}}});
            let spec = serde_json::json!({"containers": [container], "priorityClassName": name});
            serde_json::json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}).to_string()
        };
        let input = names.iter().map(pod).collect::<Vec<_>>().join("\n---\n");
        let analysis = Analyzer::default().analyze(&[Source::new(&input)], &Default::default());
        markdown(&analysis, &Question { workload: Some(Default::default()), ..Question::default() }, None)
    }

    #[test]
    fn the_table_has_a_row_for_each_workload_and_totals() {
        let markdown = exported(&["a", "b"]);
        assert!(markdown.contains("| Pod `b` | `default` | 1 | 250m | – |"), "{markdown}");
        assert!(markdown.contains("| **All pods, if their classes exist** |  | 2 | 500m |"), "{markdown}");
        assert!(markdown.contains("**QoS: Burstable.**"), "{markdown}");
    }

    #[test]
    fn a_hint_is_parted_from_the_words_of_the_api_server() {
        let input = "resources: {requests: {memory: 2G}, limits: {memory: 1Gi}}";
        let analysis = Analyzer::default().analyze(&[Source::new(input)], &Default::default());
        let markdown = markdown(&analysis, &Question::default(), None);
        assert!(markdown.contains("memory limit of 1Gi. `2G` is"), "{markdown}");
    }

    #[test]
    fn the_problems_that_are_not_listed_are_all_counted() {
        let input = "kind: Pod\napiVersion: v1\nspec: {containers: [{name: a}]}\n---\n".repeat(700);
        let analysis = Analyzer::default().analyze(&[Source::new(&input)], &Default::default());
        let all = crate::notices(&analysis, usize::MAX).len();
        assert!(all >= 700);
        assert!(markdown(&analysis, &Question::default(), None).contains(&format!("and {} more", all - MAX_NOTICES)));
    }

    #[test]
    fn a_renderer_finds_no_markup_in_any_name() {
        let pieces = ["<img onerror=x>", "|", "`", "\\", "[a](b)", "![a](b)", "*a*", "~~a~~", "&lt;", "\n# a", "a"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let name: String = (0..random.usize(1..5)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let markdown = exported(&[&name, "plain"]);
            let mut words = String::new();
            for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
                match event {
                    Event::Text(text) | Event::Code(text) => words += &text,
                    Event::Start(Tag::TableCell) => words.push('\t'),
                    Event::Html(html) => assert!(html.contains("details>"), "{markdown}"),
                    Event::InlineHtml(_)
                    | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis | Tag::Strikethrough) => {
                        panic!("{event:?} in {markdown}")
                    }
                    _ => {}
                }
            }
            assert!(words.contains(&format!("\tPod {}\tdefault\t1\t250m", crate::export::inert(&name))), "{markdown}");
        }
    }
}
