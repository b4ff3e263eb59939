//! The start-up timeline of each resource, and its two limits.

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
                <dt title="What quota and kubectl describe node add up">{ "Accounted limit" }</dt>
                <dd>{ figure(&resource.accounted) }</dd>
                <dd>{ formula(&resource.accounted_formula) }</dd>
                <dt title="What the pod as a whole is held to">{ "Enforced limit" }</dt>
                <dd class={resource.limits_differ.then_some("caution")}>{ figure(&resource.enforced) }</dd>
                <dd>{ sentences("remarks", &resource.enforced_working) }</dd>
            </dl>
        </section>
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
