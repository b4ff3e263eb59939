//! What has changed since a pinned baseline, or differs on another release.

use podcalc_core::Release;
use podcalc_view::Baseline;
use podcalc_view::compare::{Comparison, ObjectChange};
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::widgets::picker;

pub fn view(page: &Page, baseline: Option<&Baseline>, comparison: Option<&Comparison>, in_use: Release) -> Html {
    let releases: Vec<Release> = Release::all().rev().filter(|release| *release != in_use).collect();
    let titles = ["From another release".into()]
        .into_iter()
        .chain(releases.iter().map(|release| format!("From Kubernetes {release}")))
        .collect();
    let chosen =
        releases.iter().position(|release| baseline == Some(&Baseline::Release(*release))).map_or(0, |index| index + 1);
    let choose = page.act.reform(move |index: usize| {
        Action::SetBaseline(index.checked_sub(1).map(|index| Baseline::Release(releases[index])))
    });
    let is_pinned = matches!(baseline, Some(Baseline::Pinned { .. }));
    html! {
        <>
            <div class="offers">
                <button type="button" class={baseline.is_none().then_some("primary")} onclick={page.on(|| Action::PinBaseline)}>
                    { if is_pinned { "Pin this text instead" } else { "Pin this text as the baseline" } }
                </button>
                { picker("Compare with a release", titles, Some(chosen), choose) }
                if is_pinned {
                    <button type="button" onclick={page.on(|| Action::SetBaseline(None))}>{ "Unpin" }</button>
                }
            </div>
            if let Some(comparison) = comparison.filter(|_| baseline.is_some()) {
                <p class="lead">{ comparison.headline() }</p>
                if is_pinned && comparison.objects.is_empty() {
                    <p class="aside">{ "Now edit the text, or paste the new version over it." }</p>
                }
                { for comparison.objects.iter().take(MAX_LISTED).map(object) }
                if comparison.objects.len() > MAX_LISTED {
                    <p class="aside">{ "There are more. Export has them all, as Markdown." }</p>
                }
            } else {
                <p class="aside">{ "See what an edit or an upgrade changes in requests, limits, QoS, cgroups, quota and fit. The baseline stays with this browser tab." }</p>
            }
        </>
    }
}

const MAX_LISTED: usize = 100;

fn object(object: &ObjectChange) -> Html {
    let value = |value: &Option<String>| {
        value
            .as_ref()
            .map_or_else(|| html! { <span class="aside">{ "none" }</span> }, |value| html! { <samp>{ value }</samp> })
    };
    html! {
        <section>
            <h3><span class="kind">{ &object.kind }</span>{ format!(" {} ", object.name) }<span class="aside">{ &object.change }</span></h3>
            <table class="changes">
                <thead><tr><th scope="col">{ "What" }</th><th scope="col">{ "Before" }</th><th scope="col">{ "After" }</th></tr></thead>
                <tbody>
                    for change in &object.fields {
                        <tr><th scope="row">{ &change.field }</th><td>{ value(&change.before) }</td><td>{ value(&change.after) }</td></tr>
                    }
                </tbody>
            </table>
        </section>
    }
}
