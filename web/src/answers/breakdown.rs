//! The start-up timeline of each resource, and its limit.

use podcalc_view::{Breakdown, PhaseBar, Phrase, ResourceBreakdown, Value};
use yew::prelude::*;

use crate::bars::{stacked_bar, swatch};
use crate::widgets::{figure, footer, reference, sentence, sentences};

pub fn view(breakdown: &Breakdown) -> Html {
    html! {
        <>
            { hatch_pattern() }
            { for breakdown.resources.iter().map(resource) }
            { origins(&breakdown.values) }
            { footer(&breakdown.footer) }
        </>
    }
}

/// The styles fill the overhead's part of a bar with this.
fn hatch_pattern() -> Html {
    html! {
        <svg class="unseen" aria-hidden="true">
            <pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
                <rect class="hatch-ground" width="6" height="6" />
                <rect class="hatch-line" width="2" height="6" />
            </pattern>
        </svg>
    }
}

fn resource(resource: &ResourceBreakdown) -> Html {
    html! {
        <section class="resource">
            <h3>{ &resource.title }</h3>
            <div class="timeline">{ for resource.timeline.iter().map(phase) }</div>
            <dl class="figures">
                <dt>{ "Request" }</dt>
                <dd>{ figure(&resource.request) }</dd>
                <dd>{ formula(&resource.formula) }{ sentences("remarks", &resource.remarks) }</dd>
                { limits(resource) }
            </dl>
        </section>
    }
}

/// One limit, unless what is counted and what is enforced differ.
fn limits(resource: &ResourceBreakdown) -> Html {
    let working = sentences("remarks", &resource.enforced_working);
    if !resource.limits_differ {
        let has_limit = !resource.accounted.exact.is_empty();
        return html! {
            <>
                <dt>{ "Limit" }</dt>
                <dd>{ figure(&resource.accounted) }</dd>
                <dd>{ if has_limit { formula(&resource.accounted_formula) } else { working } }</dd>
            </>
        };
    }
    html! {
        <>
            <dt title="What a quota and kubectl describe node add up">{ "Limit for quota" }</dt>
            <dd>{ figure(&resource.accounted) }</dd>
            <dd>{ formula(&resource.accounted_formula) }</dd>
            <dt title="What the kernel holds the pod as a whole to">{ "Cap on the pod" }</dt>
            <dd class="caution">{ figure(&resource.enforced) }</dd>
            <dd>{ working }</dd>
        </>
    }
}

fn formula(terms: &[Phrase]) -> Html {
    html! { <span class="formula">{ for terms.iter().map(reference) }</span> }
}

fn phase(phase: &PhaseBar) -> Html {
    html! {
        <div class={classes!("phase", phase.is_peak.then_some("peak"))}>
            <span class="label" title={phase.label.clone()}>{ &phase.label }</span>
            { stacked_bar(&phase.segments) }
            { figure(&phase.total) }
            <span class="mark">{ phase.is_peak.then_some("◂ peak") }</span>
        </div>
    }
}

/// Shown only if some value is not in the text as it stands, such as a default.
fn origins(values: &[Value]) -> Html {
    if values.iter().all(|value| value.is_written) {
        return Html::default();
    }
    html! {
        <details class="origins">
            <summary>{ "Where each value comes from" }</summary>
            <div class="scroller">
                <table><tbody>{ for values.iter().map(origin) }</tbody></table>
            </div>
        </details>
    }
}

fn origin(value: &Value) -> Html {
    html! {
        <tr>
            <th scope="row">{ swatch(value.container) }{ &value.holder }</th>
            <td><code>{ &value.field }</code></td>
            <td class="number">{ figure(&value.amount) }</td>
            <td class={value.is_written.then_some("aside")}>{ sentence(&value.origin) }</td>
        </tr>
    }
}
