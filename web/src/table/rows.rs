//! The rows of one top-level workload: its own, and on request those of its pods.

use podcalc_view::{Cell, Group, PAGE_OF_ROWS, Row, WorkloadId};
use yew::prelude::*;

use super::columns::COLUMNS;
use crate::controls::{button, send};
use crate::widgets::{lines, tone_class};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub group: Group,
    pub all_replicas: bool,
    pub has_namespaces: bool,
    pub has_gpus: bool,
    pub on_open: Callback<WorkloadId>,
}

/// A component, so that an edit draws again only the rows that it changed.
#[component]
pub fn GroupRows(props: &Props) -> Html {
    let Group { workload, row, members, is_found_by_members } = &props.group;
    let asked_for = use_state(|| 0);
    let least = if *is_found_by_members { PAGE_OF_ROWS } else { 0 };
    let shown = &members[..members.len().min(least.max(*asked_for))];
    let hidden = members.len() - shown.len();
    let show = |rows: usize| {
        let asked_for = asked_for.clone();
        Callback::from(move |event: MouseEvent| {
            // The row around the button would open the workload.
            event.stop_propagation();
            asked_for.set(rows);
        })
    };
    let can_fold = !members.is_empty() && !is_found_by_members;
    let on_toggle = show(if shown.is_empty() { PAGE_OF_ROWS } else { 0 });
    let toggle = if can_fold { fold_button(members, !shown.is_empty(), on_toggle) } else { Html::default() };
    html! {
        <>
            { table_row(*workload, row, toggle, props) }
            { for shown.iter().map(|(workload, row)| table_row(*workload, row, Html::default(), props)) }
            if !shown.is_empty() && hidden > 0 {
                <tr class="member">
                    <td colspan={COLUMNS.len().to_string()}>
                        { button("link lengthens", &format!("Show more ({hidden} left)"), show(shown.len() + PAGE_OF_ROWS)) }
                    </td>
                </tr>
            }
        </>
    }
}

fn fold_button(members: &[(WorkloadId, Row)], is_open: bool, onclick: Callback<MouseEvent>) -> Html {
    let pods: u64 = members.iter().map(|(_, member)| member.replicas).sum();
    let label = if pods == 1 { "1 pod".into() } else { format!("{pods} pods") };
    html! { <button type="button" class="link fold on-screen" aria-expanded={is_open.to_string()} {onclick}>{ label }</button> }
}

fn table_row(workload: WorkloadId, row: &Row, toggle: Html, props: &Props) -> Html {
    let is_member = row.is_member;
    let namespace = if props.has_namespaces && !is_member { format!(" in {}", row.namespace) } else { String::new() };
    html! {
        <tr class={is_member.then_some("member")} data-lines={lines(&[row.line])} onclick={send(&props.on_open, workload)}>
            <th scope="row">
                <button type="button" class="link">{ &row.name }</button>
                if !is_member || row.kind != "Pod" {
                    <small>{ &row.kind }{ namespace }{ toggle }</small>
                }
            </th>
            <td class={classes!("status-cell", tone_class(row.tone))}>{ &row.status }</td>
            <td class="number">{ row.replicas }</td>
            { for row.amounts_for(props.all_replicas).iter().map(amount) }
            if props.has_gpus {
                { gpus(row.gpus_for(props.all_replicas)) }
            }
            <td>{ row.qos.to_string() }</td>
        </tr>
    }
}

pub fn gpus(count: u64) -> Html {
    html! { <td class="number">{ if count == 0 { "–".into() } else { count.to_string() } }</td> }
}

pub fn amount(cell: &Cell) -> Html {
    html! { <td class="number" title={cell.exact()}>{ cell.text() }</td> }
}
