//! The QoS class, and the way to Guaranteed.

use podcalc_view::{FixRequest, Qos, QosRow, WorkloadId};
use yew::prelude::*;

use crate::bars::swatch;
use crate::offers::fix_button;
use crate::widgets::{aside, figure, footer, sentence, sentences};

pub fn view(qos: &Qos, workload: WorkloadId, on_fix: &Callback<FixRequest>) -> Html {
    html! {
        <>
            <p class="lead"><strong>{ format!("{}.", qos.class) }</strong>{ " " }{ sentence(&qos.reason) }</p>
            { aside(&qos.consequence) }
            <div class="scroller">{ table(&qos.rows) }</div>
            if !qos.changes.is_empty() {
                <h3>{ "To make it Guaranteed" }</h3>
                { sentences("steps", &qos.changes) }
                { aside(&qos.cost) }
                if qos.is_fixable {
                    <p class="offers">{ fix_button("Make these changes", FixRequest::Guarantee(workload), on_fix) }</p>
                }
            }
            { footer(&qos.footer) }
        </>
    }
}

fn table(rows: &[QosRow]) -> Html {
    html! {
        <table class="qos">
            <thead>
                <tr>
                    <th scope="col" colspan="2">{ "Container" }</th>
                    <th scope="col" class="number">{ "Request" }</th>
                    <th scope="col" class="number">{ "Limit" }</th>
                    <th scope="col">{ "Guaranteed?" }</th>
                </tr>
            </thead>
            { for rows.chunk_by(|a, b| a.container == b.container).map(container) }
        </table>
    }
}

/// One container's rows, with its name beside them all.
fn container(rows: &[QosRow]) -> Html {
    html! {
        <tbody>
            for (index, row) in rows.iter().enumerate() {
                <tr>
                    if index == 0 {
                        <th scope="rowgroup" rowspan={rows.len().to_string()}>
                            { swatch(row.container) }{ &row.holder }
                        </th>
                    }
                    <td>{ &row.resource }</td>
                    <td class="number">{ figure(&row.request) }</td>
                    <td class="number">{ figure(&row.limit) }</td>
                    { verdict(row) }
                </tr>
            }
        </tbody>
    }
}

fn verdict(row: &QosRow) -> Html {
    match &row.shortcoming {
        Some(shortcoming) => html! { <td class="caution">{ format!("✗ {shortcoming}") }</td> },
        None => html! { <td class="good">{ "✓ equal" }</td> },
    }
}
