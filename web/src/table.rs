//! Every workload in one sortable table.

use std::cmp::Ordering;
use std::rc::Rc;

use podcalc_core::view::{Answer, Cell, Row, Total};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::widgets::{lines, picker, tone};

/// More rows than this come when asked for, so that typing stays quick.
const PAGE_OF_ROWS: usize = 50;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    Pods,
    Amount(usize),
    Qos,
    Status,
}

const COLUMNS: [(Column, &str); 8] = [
    (Column::Name, "Workload"),
    (Column::Status, "Status"),
    (Column::Pods, "Pods"),
    (Column::Amount(0), "CPU request"),
    (Column::Amount(1), "CPU limit"),
    (Column::Amount(2), "Memory request"),
    (Column::Amount(3), "Memory limit"),
    (Column::Qos, "QoS"),
];

impl Column {
    /// Names run from A, and everything else from the largest or the worst.
    fn compare(self, a: &Row, b: &Row, for_all_pods: bool) -> Ordering {
        match self {
            Self::Name => (&a.name, &a.namespace).cmp(&(&b.name, &b.namespace)),
            Self::Pods => b.replicas.cmp(&a.replicas),
            Self::Amount(index) => amounts(b, for_all_pods)[index].cmp(&amounts(a, for_all_pods)[index]),
            Self::Qos => a.qos.cmp(&b.qos),
            Self::Status => b.tone.cmp(&a.tone),
        }
    }

    fn class(self) -> Option<&'static str> {
        matches!(self, Self::Pods | Self::Amount(_)).then_some("number")
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub answer: Rc<Answer>,
}

fn amounts(row: &Row, for_all_pods: bool) -> &[Cell; 4] {
    row.totals.as_ref().filter(|_| for_all_pods).unwrap_or(&row.amounts)
}

fn matches(row: &Row, filter: &str) -> bool {
    let text =
        || format!("{} {} {} {} {}", row.name, row.kind, row.namespace, row.qos, row.status).to_ascii_lowercase();
    filter.split_whitespace().all(|word| text().contains(&word.to_ascii_lowercase()))
}

fn amount(cell: &Cell) -> Html {
    html! { <td class="number" title={cell.exact()}>{ cell.text() }</td> }
}

#[derive(Properties, PartialEq)]
struct RowProps {
    index: usize,
    row: Row,
    for_all_pods: bool,
    has_namespaces: bool,
    open: Callback<usize>,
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

#[component]
pub fn Table(Props { page, answer }: &Props) -> Html {
    let order = use_state(|| (Column::Status, false));
    let shown = use_state(|| PAGE_OF_ROWS);
    let filter = use_state(String::new);
    let for_all_pods = use_state(|| false);
    let overview = &answer.overview;
    let (sorted_by, is_reversed) = *order;
    let mut rows: Vec<_> = overview.rows.iter().enumerate().filter(|(_, row)| matches(row, &filter)).collect();
    rows.sort_by(|(_, a), (_, b)| {
        if is_reversed { sorted_by.compare(b, a, *for_all_pods) } else { sorted_by.compare(a, b, *for_all_pods) }
    });
    let has_namespaces = overview.totals.len() > 1;

    let heading = |(column, title): (Column, &'static str)| {
        let order = order.clone();
        let is_ascending = matches!(column, Column::Name | Column::Qos) != is_reversed;
        let sort = (column == sorted_by).then_some(if is_ascending { "ascending" } else { "descending" });
        let onclick = move |_| order.set((column, column == sorted_by && !is_reversed));
        html! { <th scope="col" class={column.class()} aria-sort={sort}><button type="button" {onclick}>{ title }</button></th> }
    };
    let open = use_callback(page.act.clone(), |index, act| act.emit(Action::ShowWorkload(Some(index))));
    let row = |&(index, row): &(usize, &Row)| {
        html! { <TableRow {index} row={row.clone()} for_all_pods={*for_all_pods} {has_namespaces} open={open.clone()} /> }
    };
    let total = |total: &Total| {
        html! {
            <tr><th scope="row" colspan="2">{ &total.label }</th><td class="number">{ total.pods }</td>{ for total.amounts.iter().map(amount) }<td /></tr>
        }
    };
    let oninput = {
        let filter = filter.clone();
        move |event: InputEvent| filter.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let choose = {
        let for_all_pods = for_all_pods.clone();
        Callback::from(move |index| for_all_pods.set(index == 1))
    };
    html! {
        <>
            <div class="controls">
                <input type="search" aria-label="Filter the workloads" placeholder="Filter" value={(*filter).clone()} {oninput} />
                { picker("Figures", vec!["Figures for one pod".into(), "Figures for all replicas".into()], Some(usize::from(*for_all_pods)), choose) }
            </div>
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
                <button type="button" onclick={let shown = shown.clone(); move |_| shown.set(*shown + PAGE_OF_ROWS)}>{ format!("Show more of the {} left", rows.len() - *shown) }</button>
            }
        </>
    }
}
