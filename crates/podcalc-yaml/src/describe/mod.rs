//! What `kubectl describe`, `kubectl get` and `kubectl top` print, rebuilt as the objects that it describes.
//!
//! [`extent`] finds the output in the pasted text, [`tidy`] undoes what happened to it on the way, and the first of
//! [`FORMS`] that knows it reads it.

mod autoscaler;
mod builder;
mod cgroup_stats;
mod claim_table;
mod controller;
mod events;
mod extent;
mod indent;
mod margin;
mod node;
mod outline;
mod pod;
mod pod_table;
mod policy;
mod process;
mod prompt;
mod quota_table;
mod reported;
mod reported_line;
mod section;
mod status;
mod storage;
mod tidy;
mod top;
mod vocabulary;
mod warning_event;
mod wrapping;

use builder::Builder;
pub use extent::Opening;
use prompt::Prompt;
pub use reported::{Reported, without_wrappers};
use section::Section;
pub use warning_event::WarningEvent;

use crate::{Diagnostic, DocumentId, Span, Value, code, markup, quoted};

/// Which object a tree was rebuilt as, and from what.
#[derive(Clone, Copy, Debug)]
pub enum Described<'a> {
    /// A Pod, from `kubectl describe pod`.
    Pod,
    /// A Node, from `kubectl describe node`.
    Node {
        /// Its "Allocated resources", in the shape of a container's `resources`.
        allocated: Option<&'a Value<'a>>,
    },
    /// A Pod, from its row in `kubectl describe node`, which gives only its totals.
    NodeTableRow,
    /// A PodMetrics, from a row of `kubectl top pod`.
    TopRow,
    /// The same shape, from a row of `kubectl top node`.
    TopNodeRow,
    /// An object of any other kind, with the `apiVersion` that it needs.
    Object { kind: &'static str },
    /// Something that the cluster reported, without the object that it is about.
    Reported(Reported),
}

/// Tidy output, without its prompt.
#[derive(Clone, Copy)]
struct Printed<'l, 'a> {
    builder: Builder<'a>,
    /// None is blank, and there is at least one.
    lines: &'l [&'a str],
    whole: Section<'l, 'a>,
}

/// Where a reader puts what it finds.
struct Output<'o> {
    read: &'o mut dyn FnMut(&Value<'_>, Described<'_>),
    diagnostics: &'o mut Vec<Diagnostic>,
}

/// Whether output has this form, and its reader.
type Form = (fn(Printed<'_, '_>) -> bool, fn(Printed<'_, '_>, &mut Output<'_>));

const FORMS: &[Form] = &[
    (top::is_table, top::read),
    (quota_table::is_table, quota_table::read),
    (claim_table::is_table, claim_table::read),
    (storage::is_volume, storage::read_volume),
    (storage::is_claim, storage::read_claim),
    (storage::is_class, storage::read_class),
    (controller::is_controller, controller::read),
    (node::is_node, node::read),
    (pod::is_pod, pod::read),
    (autoscaler::is_autoscaler, autoscaler::read),
    (policy::is_policy, policy::read),
];

/// Whether a document is what a kubectl command printed for people, and no manifest.
pub fn is_description(text: &str) -> bool {
    Opening::of(text).is_some()
}

/// Such a document as its readers see it: unwrapped, without margins, and with only the namespace of its prompt.
pub fn tidy_description(text: &str) -> String {
    tidy::tidy(text).text
}

/// Whether a line at the outermost level opens such output, whatever stands around it.
fn is_opening_line(line: &str) -> bool {
    line.starts_with("Name:  ")
        || line.starts_with("Name:\t")
        || matches!(line, "Capacity:" | "Allocatable:")
        || vocabulary::is_table_header(line)
        || reported::opens(line)
}

pub fn parse(
    document: DocumentId,
    text: &str,
    read: &mut dyn FnMut(&Value<'_>, Described<'_>),
    diagnostics: &mut Vec<Diagnostic>,
) {
    let tidy = tidy::tidy(text);
    let mut rows = tidy.text.lines().peekable();
    let prompt = rows.next_if(|line| line.starts_with("$ ")).and_then(Prompt::parse);
    let namespace = prompt.and_then(Prompt::namespace);
    let builder = Builder { document, text: &tidy.text, pieces: &tidy.pieces, namespace };
    let mut lines = Vec::new();
    let mut first_cut = None;
    for line in rows {
        if line == tidy::CUT {
            first_cut = first_cut.or(Some(line));
        } else if !line.trim().is_empty() && !line.starts_with('#') {
            lines.push(line);
        }
    }
    let Some(first) = lines.first() else { return };
    let printed = Printed { builder, lines: &lines, whole: Section::of_lines(&lines) };
    if reported::opens(first.trim()) {
        return reported::read_all(builder, &lines, read, diagnostics);
    }
    reported::read_events_of(builder, &lines, read, diagnostics);
    let Some((_, read_form)) = FORMS.iter().find(|(is_form, _)| is_form(printed)) else {
        if let Some(evicted) = status::lone_eviction(builder, printed.whole) {
            read(&evicted, Described::Reported(Reported::Status));
            if !printed.whole.has("Node") {
                return;
            }
        }
        return diagnostics.push(unread(printed, builder.span(first.trim())));
    };
    diagnostics.extend(first_cut.map(|cut| lines_are_missing(builder.span(cut))));
    read_form(printed, &mut Output { read, diagnostics });
}

impl Output<'_> {
    /// The first gap says that the output is incomplete. Most later ones would only follow from it.
    fn gap(&mut self, gap: Diagnostic) {
        if !self.diagnostics.iter().any(|earlier| earlier.is_gap) {
            self.diagnostics.push(gap);
        }
    }
}

fn lines_are_missing(cut: Span) -> Diagnostic {
    let message = "Lines were cut from kubectl's output here, so containers, pods or settings may be missing.";
    Diagnostic::gap(cut, message).hint("podcalc read the rest. Paste the whole output for a sure answer.")
}

fn unread(printed: Printed<'_, '_>, first_line: Span) -> Diagnostic {
    let whole = printed.whole;
    let is_pod = whole.has("Node") && whole.has("Namespace");
    let is_controller = whole.has("Replicas") || whole.has("Pods Status") || whole.has("Parallelism");
    if let Some(name) = whole.text("Name")
        && (is_pod || is_controller || whole.has("Roles") || whole.has("Reference"))
    {
        let message = markup!["The description of ", quoted(name), " is cut off before its resources."];
        let hint = markup!["Paste the whole output of ", code("kubectl describe"), "."];
        return Diagnostic::gap(first_line, message).hint(hint);
    }
    let hint = markup![
        "For a workload, a node or a quota, paste the output of ",
        code("kubectl describe"),
        " or ",
        code("kubectl get ... -o yaml"),
        "."
    ];
    Diagnostic::info(first_line, "podcalc skipped this output, because it shows no requests, limits or usage.")
        .hint(hint)
}
