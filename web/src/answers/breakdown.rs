//! The start-up timeline of each resource, and its two limits.

use podcalc_core::view::{Breakdown, PhaseBar, ResourceBreakdown, SegmentKind};
use yew::prelude::*;

use crate::app::Page;
use crate::widgets::{colour, figure, footer, formula, lines, percent, sentence, sentences};

pub fn view(page: &Page, breakdown: &Breakdown) -> Html {
    html! {
        <>
            <svg class="unseen" aria-hidden="true">
                <pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
                    <rect class="hatch-ground" width="6" height="6" /><rect class="hatch-line" width="2" height="6" />
                </pattern>
            </svg>
            { for breakdown.resources.iter().map(resource) }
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
                <dd class="remarks">
                    for step in &resource.enforced_working {
                        { sentence(step) }{ " " }
                    }
                </dd>
            </dl>
        </section>
    }
}

fn phase(phase: &PhaseBar) -> Html {
    let mut start = 0.0;
    let segments = phase.segments.iter().map(|segment| {
        let class = match segment.kind {
            SegmentKind::Container(index) => colour(index),
            SegmentKind::PodLevel => "pod-level".into(),
            SegmentKind::Overhead => "overhead".into(),
        };
        let x = percent(start);
        start += segment.width;
        // An inner svg clips a label that is too long for its segment.
        html! {
            <svg {x} width={percent(segment.width)} data-lines={lines(&segment.amount.lines)}>
                <title>{ format!("{} {}", segment.label, segment.amount.text) }</title>
                <rect {class} width="100%" height="100%" />
                if segment.width > 0.1 {
                    <text class={(segment.width < 0.45).then_some("tight")} x="7" y="50%">{ &segment.label }</text>
                }
            </svg>
        }
    });
    let segments: Html = segments.collect();
    let spoken: Vec<_> =
        phase.segments.iter().map(|segment| format!("{} {}", segment.label, segment.amount.text)).collect();
    html! {
        <div class={classes!("phase", phase.is_peak.then_some("peak"))}>
            <span class="label" title={phase.label.clone()}>{ &phase.label }</span>
            <svg class="bar" role="img" aria-label={if spoken.is_empty() { "nothing".into() } else { spoken.join(", ") }}>{ segments }</svg>
            { figure(&phase.total) }
            <span class="mark">if phase.is_peak { { "◂ peak" } }</span>
        </div>
    }
}
