//! Every workload in one sortable table.

mod settings;

use std::cmp::Ordering;
use std::rc::Rc;

use podcalc_view::{Answer, Cell, Id, Row, Total, WorkloadId};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::widgets::{lines, picker, tone};
use settings::Column;
pub use settings::TableSettings;

/// More rows than this come when asked for, so that typing stays quick.
const PAGE_OF_ROWS: usize = 50;

const COLUMNS: [(Column, &str); 8] = [
    (Column::Name, "Workload"),
    (Column::Status, "Status"),
    (Column::Pods, "Pods"),
    (Column::CpuRequest, "CPU request"),
    (Column::CpuLimit, "CPU limit"),
    (Column::MemoryRequest, "Memory request"),
    (Column::MemoryLimit, "Memory limit"),
    (Column::Qos, "QoS"),
];

impl Column {
    /// Names run from A, and everything else from the largest or the worst.
    fn compare(self, a: &Row, b: &Row, for_all_pods: bool) -> Ordering {
        let by_amount = |index: usize| amounts(b, for_all_pods)[index].cmp(&amounts(a, for_all_pods)[index]);
        match self {
            Self::Name => (&a.name, &a.namespace).cmp(&(&b.name, &b.namespace)),
            Self::Pods => b.replicas.cmp(&a.replicas),
            Self::CpuRequest => by_amount(0),
            Self::CpuLimit => by_amount(1),
            Self::MemoryRequest => by_amount(2),
            Self::MemoryLimit => by_amount(3),
            Self::Qos => a.qos.cmp(&b.qos),
            Self::Status => b.tone.cmp(&a.tone),
        }
    }

    fn class(self) -> Option<&'static str> {
        (!matches!(self, Self::Name | Self::Status | Self::Qos)).then_some("number")
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub answer: Rc<Answer>,
    pub settings: TableSettings,
    pub on_change: Callback<TableSettings>,
    /// Takes the index of a workload.
    pub on_open: Callback<WorkloadId>,
}

fn amounts(row: &Row, for_all_pods: bool) -> &[Cell; 4] {
    row.totals.as_ref().filter(|_| for_all_pods).unwrap_or(&row.amounts)
}

fn amount(cell: &Cell) -> Html {
    html! { <td class="number" title={cell.exact()}>{ cell.text() }</td> }
}

#[derive(Properties, PartialEq)]
struct RowProps {
    index: WorkloadId,
    row: Row,
    for_all_pods: bool,
    has_namespaces: bool,
    open: Callback<WorkloadId>,
}

/// A component, so that an edit draws again only the rows that it changed.
#[component]
fn TableRow(RowProps { index, row, for_all_pods, has_namespaces, open }: &RowProps) -> Html {
    let index = *index;
    html! {
        <tr data-lines={lines(&[row.line])} onclick={open.reform(move |_| index)}>
            <th scope="row">
                <button type="button" class="link">{ &row.name }</button>
                <small>{ &row.kind }if *has_namespaces { { format!(" in {}", row.namespace) } }</small>
            </th>
            <td class={classes!("status-cell", tone(row.tone))}>{ &row.status }</td>
            <td class="number">{ row.replicas }</td>
            { for amounts(row, *for_all_pods).iter().map(amount) }
            <td>{ row.qos.to_string() }</td>
        </tr>
    }
}

/// On screen, the filter's box and the button for more rows say this.
fn left_off_paper(filter: &str, all: usize, matching: usize, shown: usize) -> Html {
    html! {
        <p class="on-paper">
            if !filter.trim().is_empty() {
                { format!("The filter “{}” leaves out {} of the {all} workloads. ", filter.trim(), all - matching) }
            }
            if matching > shown {
                { format!("Only the first {shown} of {matching} rows are printed. To print more, choose “Show more” under the table first.") }
            }
        </p>
    }
}

#[component]
pub fn Table(Props { answer, settings, on_change, on_open }: &Props) -> Html {
    let shown = use_state(|| PAGE_OF_ROWS);
    let overview = &answer.overview;
    let TableSettings { filter, all_replicas: for_all_pods, .. } = settings;
    let (sorted_by, is_reversed) = (settings.sort, settings.reversed);
    let mut rows: Vec<_> = WorkloadId::enumerate(&overview.rows).filter(|(_, row)| row.matches(filter)).collect();
    rows.sort_by(|(_, a), (_, b)| {
        if is_reversed { sorted_by.compare(b, a, *for_all_pods) } else { sorted_by.compare(a, b, *for_all_pods) }
    });
    let has_namespaces = overview.totals.len() > 1;

    let heading = |(column, title): (Column, &'static str)| {
        let is_ascending = matches!(column, Column::Name | Column::Qos) != is_reversed;
        let sort = (column == sorted_by).then_some(if is_ascending { "ascending" } else { "descending" });
        let sorted = TableSettings { sort: column, reversed: column == sorted_by && !is_reversed, ..settings.clone() };
        let onclick = on_change.reform(move |_| sorted.clone());
        html! { <th scope="col" class={column.class()} aria-sort={sort}><button type="button" {onclick}>{ title }</button></th> }
    };
    let row = |&(index, row): &(WorkloadId, &Row)| {
        html! { <TableRow {index} row={row.clone()} for_all_pods={*for_all_pods} {has_namespaces} open={on_open.clone()} /> }
    };
    let total = |total: &Total| {
        html! {
            <tr><th scope="row" colspan="2">{ &total.label }</th><td class="number">{ total.pods }</td>{ for total.amounts.iter().map(amount) }<td /></tr>
        }
    };
    let oninput = on_change.reform({
        let settings = settings.clone();
        move |event: InputEvent| TableSettings {
            filter: event.target_unchecked_into::<HtmlInputElement>().value(),
            ..settings.clone()
        }
    });
    let choose = on_change.reform({
        let settings = settings.clone();
        move |index| TableSettings { all_replicas: index == 1, ..settings.clone() }
    });
    html! {
        <>
            <div class="controls">
                <input type="search" class="on-screen" aria-label="Filter the workloads" placeholder="Filter" value={filter.clone()} {oninput} />
                { picker("Figures", vec!["Figures for one pod".into(), "Figures for all replicas".into()], Some(usize::from(*for_all_pods)), choose) }
            </div>
            { left_off_paper(filter, overview.rows.len(), rows.len(), *shown) }
            <div class="scroller">
                <table class="workloads">
                    <thead><tr>{ for COLUMNS.map(heading) }</tr></thead>
                    <tbody>{ for rows.iter().take(*shown).map(row) }</tbody>
                    if filter.trim().is_empty() {
                        <tfoot>{ for overview.totals.iter().map(total) }</tfoot>
                    }
                </table>
            </div>
            if rows.is_empty() {
                <p class="aside">{ "No workload matches the filter." }</p>
            } else if rows.len() > *shown {
                <button type="button" class="on-screen" onclick={let shown = shown.clone(); move |_| shown.set(*shown + PAGE_OF_ROWS)}>{ format!("Show more of the {} left", rows.len() - *shown) }</button>
            }
        </>
    }
}
