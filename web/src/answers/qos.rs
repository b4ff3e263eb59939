//! The QoS class, and the way to Guaranteed.

use podcalc_view::{FixRequest, Qos, QosRow, WorkloadId};
use yew::prelude::*;

use crate::app::Page;
use crate::widgets::{figure, fix_button, footer, sentence, sentences, swatch};

pub fn view(page: &Page, qos: &Qos, workload: WorkloadId) -> Html {
    html! {
        <>
            <p class="lead"><strong>{ format!("{}.", qos.class) }</strong>{ " " }{ sentence(&qos.reason) }</p>
            <p class="aside">{ &qos.consequence }</p>
            <div class="scroller">
                <table class="qos">
                    <thead>
                        <tr>
                            <th scope="col" colspan="2">{ "Container" }</th>
                            <th scope="col" class="number">{ "Request" }</th>
                            <th scope="col" class="number">{ "Limit" }</th>
                            <th scope="col">{ "Guaranteed?" }</th>
                        </tr>
                    </thead>
                    for rows in qos.rows.chunk_by(|a, b| a.container == b.container) {
                        <tbody>{ for rows.iter().enumerate().map(|(index, each)| row(each, (index == 0).then_some(rows.len()))) }</tbody>
                    }
                </table>
            </div>
            if !qos.changes.is_empty() {
                <h3>{ "To make it Guaranteed" }</h3>
                { sentences("steps", &qos.changes) }
                <p class="aside">{ &qos.cost }</p>
                if qos.is_fixable {
                    <p class="offers">{ fix_button(page, FixRequest::Guarantee(workload), "Make these changes") }</p>
                }
            }
            { footer(page, &qos.footer) }
        </>
    }
}

fn row(row: &QosRow, heads_rows: Option<usize>) -> Html {
    html! {
        <tr>
            if let Some(rows) = heads_rows {
                <th scope="rowgroup" rowspan={rows.to_string()}>{ swatch(row.container) }{ &row.holder }</th>
            }
            <td>{ &row.resource }</td>
            <td class="number">{ figure(&row.request) }</td>
            <td class="number">{ figure(&row.limit) }</td>
            if let Some(shortcoming) = &row.shortcoming {
                <td class="caution">{ format!("✗ {shortcoming}") }</td>
            } else {
                <td class="good">{ "✓ equal" }</td>
            }
        </tr>
    }
}
