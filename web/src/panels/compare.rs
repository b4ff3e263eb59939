//! What has changed since a pinned baseline, or differs on another release.

use podcalc_core::Release;
use podcalc_view::Baseline;
use podcalc_view::compare::{Comparison, ObjectChange};
use yew::prelude::*;

use crate::controls::{Binding, button, optional_picker};
use crate::widgets::{aside, inline_aside};

const MAX_LISTED: usize = 100;

const WITHOUT_BASELINE: &str = "See what an edit or an upgrade changes in requests, limits, QoS, cgroups, quota and \
    fit. The baseline stays with this browser tab.";

/// `in_use` is the release that the answers are for.
pub fn view(
    comparison: Option<&Comparison>,
    in_use: Release,
    baseline: &Binding<Option<Baseline>>,
    on_pin: Callback<MouseEvent>,
) -> Html {
    let is_pinned = matches!(baseline.value, Some(Baseline::Pinned { .. }));
    let pin_class = if baseline.value.is_none() { "primary" } else { "" };
    let pin_label = if is_pinned { "Pin this text instead" } else { "Pin this text as the baseline" };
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
    html! {
        <>
            <p class="lead">{ comparison.headline() }</p>
            if is_pinned && comparison.objects.is_empty() {
                { aside("Now edit the text, or paste the new version over it.") }
            }
            { for comparison.objects.iter().take(MAX_LISTED).map(object) }
            if comparison.objects.len() > MAX_LISTED {
                { aside("There are more. Export has them all, as Markdown.") }
            }
        </>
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
            <table class="changes">
                <thead>
                    <tr>
                        for title in ["What", "Before", "After"] {
                            <th scope="col">{ title }</th>
                        }
                    </tr>
                </thead>
                <tbody>
                    for change in &object.fields {
                        <tr>
                            <th scope="row">{ &change.field }</th>
                            <td>{ value(change.before.as_deref()) }</td>
                            <td>{ value(change.after.as_deref()) }</td>
                        </tr>
                    }
                </tbody>
            </table>
        </section>
    }
}

fn value(value: Option<&str>) -> Html {
    match value {
        Some(value) => html! { <samp>{ value }</samp> },
        None => inline_aside("none"),
    }
}
