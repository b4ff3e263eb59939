//! How many nodes of a kind the input needs, and which sizes waste least.

use podcalc_view::{CapacityView, FixRequest, PlanView};
use yew::prelude::*;

use super::node_form;
use crate::app::Page;
use crate::bars::{clamped, span_of_bar};
use crate::widgets::{fix_button, footer, prose, sentences};

pub fn view(page: &Page, view: &CapacityView) -> Html {
    html! {
        <>
            { node_form::view(page, &view.choices) }
            if let Some(plan) = &view.plan {
                <p class="lead">{ prose(&plan.headline) }</p>
                { sentences("outlook", &view.remarks) }
                for (title, share) in &plan.fill {
                    <div class="fall taken">
                        <span class="label">{ title }</span>
                        <svg class="bar track" aria-hidden="true">{ span_of_bar("this-pod", 0.0, *share) }</svg>
                        <span>{ format!("{}% full", (clamped(*share) * 100.0).round() as i64) }</span>
                    </div>
                }
                <p class="offers">
                    { fix_button(page, FixRequest::AddNodes(1), "Add one node to the text") }
                    if (2..=MOST_ADDED).contains(&plan.nodes) {
                        { fix_button(page, FixRequest::AddNodes(plan.nodes), &format!("Add all {}", plan.nodes)) }
                    }
                </p>
                <h3>{ "Sizes that waste least" }<span class="aside">{ format!(" (this one wastes {}%)", plan.waste_percent) }</span></h3>
                <div class="scroller">
                    <table class="sizes">
                        <thead>
                            <tr>
                                <th scope="col">{ "Type" }</th><th scope="col">{ "Size" }</th><th scope="col" class="number">{ "Nodes" }</th>
                                <th scope="col" class="number">{ "Waste" }</th><th scope="col">{ "Runs out first" }</th>
                            </tr>
                        </thead>
                        <tbody>{ for view.alternatives.iter().map(|other| alternative(page, other)) }</tbody>
                    </table>
                </div>
                { footer(page, &view.footer) }
            } else {
                <p class="aside">{ "Choose an instance type, or give a size, to see how many such nodes the input needs and to add them to the text." }</p>
            }
        </>
    }
}

/// More would bury the text that the user wrote.
const MOST_ADDED: usize = 500;

fn alternative(page: &Page, plan: &PlanView) -> Html {
    let spec = plan.spec.0.clone();
    html! {
        <tr>
            <th scope="row"><button type="button" class="link" onclick={node_form::choose(page).reform(move |_| spec.clone())}>{ &plan.name }</button></th>
            <td>{ &plan.size }</td>
            <td class="number">{ plan.nodes }</td>
            <td class="number">{ format!("{}%", plan.waste_percent) }</td>
            <td>{ &plan.limited_by }if plan.misfits > 0 { <span class="caution">{ format!(", {} left out", plan.misfits) }</span> }</td>
        </tr>
    }
}
