//! The start-up timeline of each resource, and its two limits.

use podcalc_view::{Breakdown, PhaseBar, ResourceBreakdown, Value};
use yew::prelude::*;

use crate::app::Page;
use crate::widgets::{figure, footer, formula, sentence, sentences, stacked_bar, swatch};

pub fn view(page: &Page, breakdown: &Breakdown) -> Html {
    html! {
        <>
            <svg class="unseen" aria-hidden="true">
                <pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
                    <rect class="hatch-ground" width="6" height="6" /><rect class="hatch-line" width="2" height="6" />
                </pattern>
            </svg>
            { for breakdown.resources.iter().map(resource) }
            { origins(&breakdown.values) }
            { footer(page, &breakdown.footer) }
        </>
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

fn phase(phase: &PhaseBar) -> Html {
    html! {
        <div class={classes!("phase", phase.is_peak.then_some("peak"))}>
            <span class="label" title={phase.label.clone()}>{ &phase.label }</span>
            { stacked_bar(&phase.segments) }
            { figure(&phase.total) }
            <span class="mark">if phase.is_peak { { "◂ peak" } }</span>
        </div>
    }
}

/// Offered only when some value was not written as it stands.
fn origins(values: &[Value]) -> Html {
    let row = |value: &Value| {
        html! {
            <tr>
                <th scope="row">{ swatch(value.container) }{ &value.holder }</th>
                <td><code>{ &value.field }</code></td>
                <td class="number">{ figure(&value.amount) }</td>
                <td class={value.is_written.then_some("aside")}>{ sentence(&value.origin) }</td>
            </tr>
        }
    };
    html! {
        if values.iter().any(|value| !value.is_written) {
            <details class="origins">
                <summary>{ "Where each value comes from" }</summary>
                <div class="scroller"><table><tbody>{ for values.iter().map(row) }</tbody></table></div>
            </details>
        }
    }
}
