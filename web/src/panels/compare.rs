//! What has changed since a pinned baseline, or differs on another release.

use podcalc_core::Release;
use podcalc_core::report::Severity;
use podcalc_view::Baseline;
use podcalc_view::compare::{Comparison, FieldChange, ObjectChange, ObjectFinding, TotalChange};
use yew::prelude::*;

use crate::controls::{Binding, button, optional_picker};
use crate::widgets::{aside, inline_aside, line_links, prose, tone_class};

const MAX_LISTED: usize = 100;

const WITHOUT_BASELINE: &str = "Pin your YAML as the baseline, then edit it to see what changes and whether it will \
    roll out. Or compare two Kubernetes releases. The baseline stays in this browser tab, and in a link to this view.";

/// `in_use` is the release that the answers are for.
pub fn view(
    comparison: Option<&Comparison>,
    in_use: Release,
    baseline: &Binding<Option<Baseline>>,
    on_pin: Callback<MouseEvent>,
) -> Html {
    let is_pinned = matches!(baseline.value, Some(Baseline::Pinned { .. }));
    let pin_class = if baseline.value.is_none() { "primary" } else { "" };
    let pin_label = if is_pinned { "Pin this YAML instead" } else { "Pin this YAML as the baseline" };
    let body = match comparison {
        // The answer may still be the one from before Unpin.
        Some(comparison) if baseline.value.is_some() => changes(comparison, is_pinned),
        _ => aside(WITHOUT_BASELINE),
    };
    html! {
        <>
            <div class="offers">
                { button(pin_class, pin_label, on_pin) }
                { release_picker(in_use, baseline) }
                if is_pinned {
                    { button("", "Unpin", baseline.on_change.reform(|_| None)) }
                }
            </div>
            { body }
        </>
    }
}

fn release_picker(in_use: Release, baseline: &Binding<Option<Baseline>>) -> Html {
    let releases: Vec<Release> = Release::all().rev().filter(|release| *release != in_use).collect();
    let titles = releases.iter().map(|release| format!("From Kubernetes {release}")).collect();
    let selected = releases.iter().position(|release| *baseline.value == Some(Baseline::Release(*release)));
    let on_choose =
        baseline.on_change.reform(move |index: Option<usize>| releases.get(index?).copied().map(Baseline::Release));
    optional_picker("Compare with a release", "From another release", titles, selected, on_choose)
}

fn changes(comparison: &Comparison, is_pinned: bool) -> Html {
    let Comparison { verdict, findings, totals, objects, .. } = comparison;
    html! {
        <>
            <p class={classes!("lead", tone_class(verdict.tone))}>{ prose(&verdict.headline) }</p>
            for detail in &verdict.details {
                <p class="aside">{ prose(detail) }</p>
            }
            { finding_list("New findings", &findings.new, true) }
            { finding_list("Resolved findings", &findings.resolved, false) }
            { totals_table(totals) }
            <p>{ comparison.extent() }</p>
            if is_pinned && objects.is_empty() {
                { aside("Edit your YAML, or paste the new version over it.") }
            }
            { for objects.iter().take(MAX_LISTED).map(object) }
            { unlisted(objects.len()) }
        </>
    }
}

fn unlisted(all: usize) -> Html {
    if all <= MAX_LISTED {
        return Html::default();
    }
    aside(&format!("And {} more. The command podcalc diff lists them all.", all - MAX_LISTED))
}

/// Only a new finding has a line in the present text.
fn finding_list(title: &'static str, findings: &[ObjectFinding], is_new: bool) -> Html {
    html! {
        if !findings.is_empty() {
            <section>
                <h3>{ title }</h3>
                <ul class="finding-changes">{ for findings.iter().take(MAX_LISTED).map(|each| finding(each, is_new)) }</ul>
                { unlisted(findings.len()) }
            </section>
        }
    }
}

fn finding(ObjectFinding { kind, name, notice, .. }: &ObjectFinding, is_new: bool) -> Html {
    let level = match notice.severity {
        Severity::Error => "Error: ",
        Severity::Warning => "Warning: ",
        Severity::Info => "Note: ",
    };
    let words = if is_new { notice.message_and_hint() } else { notice.message.clone() };
    html! {
        <li>
            <strong>{ level }</strong>
            { prose(&words) }
            { inline_aside(&format!(" {kind} {name}")) }
            if is_new && notice.location.line > 0 {
                { line_links(&[notice.location.as_line()]) }
            }
        </li>
    }
}

fn totals_table(totals: &[TotalChange]) -> Html {
    if totals.is_empty() {
        return Html::default();
    }
    html! {
        <section>
            <h3>{ "Totals and headroom" }</h3>
            { table(&["What", "Before", "After", "Change"], totals.iter().take(MAX_LISTED).map(total_row).collect()) }
            { unlisted(totals.len()) }
        </section>
    }
}

fn total_row(total: &TotalChange) -> Html {
    html! {
        <tr>
            <th scope="row">{ prose(&total.label) }</th>
            for cell in [&total.before, &total.after, &total.difference] {
                <td>{ cell }</td>
            }
        </tr>
    }
}

fn object(object: &ObjectChange) -> Html {
    html! {
        <section>
            <h3>
                <span class="kind">{ &object.kind }</span>
                { format!(" {} ", object.name) }
                { inline_aside(&object.change) }
            </h3>
            if !object.fields.is_empty() {
                { fields_table(&object.fields) }
            }
            if !object.cgroup_files.is_empty() {
                <details>
                    <summary>{ "Cgroup values" }</summary>
                    { fields_table(&object.cgroup_files) }
                </details>
            }
        </section>
    }
}

fn fields_table(changes: &[FieldChange]) -> Html {
    table(&["What", "Before", "After"], changes.iter().map(field_row).collect())
}

fn field_row(change: &FieldChange) -> Html {
    html! {
        <tr>
            <th scope="row">{ change.label() }</th>
            <td>{ value(change.before.as_deref()) }</td>
            <td>{ value(change.after.as_deref()) }</td>
        </tr>
    }
}

fn table(titles: &[&'static str], rows: Html) -> Html {
    html! {
        <table class="changes">
            <thead>
                <tr>
                    for title in titles {
                        <th scope="col">{ *title }</th>
                    }
                </tr>
            </thead>
            <tbody>{ rows }</tbody>
        </table>
    }
}

fn value(value: Option<&str>) -> Html {
    match value {
        Some(value) => html! { <samp>{ value }</samp> },
        None => inline_aside("none"),
    }
}
