//! Every workload in one sortable table.

use std::cmp::Ordering;
use std::rc::Rc;

use podcalc_core::view::{Answer, Cell, Row};
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::widgets::{lines, tone};

/// More rows than this come when asked for, so that typing stays quick.
const PAGE_OF_ROWS: usize = 100;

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
    (Column::Pods, "Pods"),
    (Column::Amount(0), "CPU request"),
    (Column::Amount(1), "CPU limit"),
    (Column::Amount(2), "Memory request"),
    (Column::Amount(3), "Memory limit"),
    (Column::Qos, "QoS"),
    (Column::Status, "Status"),
];

impl Column {
    /// Names run from A, and everything else from the largest or the worst.
    fn compare(self, a: &Row, b: &Row) -> Ordering {
        match self {
            Self::Name => (&a.name, &a.namespace).cmp(&(&b.name, &b.namespace)),
            Self::Pods => b.replicas.cmp(&a.replicas),
            Self::Amount(index) => b.amounts[index].size.total_cmp(&a.amounts[index].size),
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

#[component]
pub fn Table(Props { page, answer }: &Props) -> Html {
    let order = use_state(|| (Column::Status, false));
    let shown = use_state(|| PAGE_OF_ROWS);
    let overview = &answer.overview;
    let (sorted_by, is_reversed) = *order;
    let mut rows: Vec<_> = overview.rows.iter().enumerate().collect();
    rows.sort_by(|(_, a), (_, b)| if is_reversed { sorted_by.compare(b, a) } else { sorted_by.compare(a, b) });
    let has_namespaces = overview.rows.iter().any(|row| row.namespace != overview.rows[0].namespace);

    let heading = |(column, title): (Column, &'static str)| {
        let order = order.clone();
        let is_ascending = matches!(column, Column::Name | Column::Qos) != is_reversed;
        let sort = (column == sorted_by).then_some(if is_ascending { "ascending" } else { "descending" });
        let onclick = move |_| order.set((column, column == sorted_by && !is_reversed));
        html! { <th scope="col" class={column.class()} aria-sort={sort}><button type="button" {onclick}>{ title }</button></th> }
    };
    let amount = |cell: &Cell| html! { <td class="number" title={cell.exact.clone()}>{ &cell.text }</td> };
    let row = |&(index, row): &(usize, &Row)| {
        html! {
            <tr data-lines={lines(&[row.line])} onclick={page.on(move || Action::ShowWorkload(Some(index)))}>
                <th scope="row">
                    <button type="button" class="link">{ &row.name }</button>
                    <small>{ &row.kind }if has_namespaces { { format!(" in {}", row.namespace) } }</small>
                </th>
                <td class="number">{ row.replicas }</td>
                { for row.amounts.iter().map(amount) }
                <td>{ row.qos.to_string() }</td>
                <td class={tone(row.tone)}>{ &row.status }</td>
            </tr>
        }
    };
    html! {
        <>
            <div class="heading"><h2>{ format!("{} workloads", rows.len()) }</h2><span>{ "Figures are for one pod. Open a row for its four answers." }</span></div>
            <div class="scroller">
                <table class="workloads">
                    <thead><tr>{ for COLUMNS.map(heading) }</tr></thead>
                    <tbody>{ for rows.iter().take(*shown).map(row) }</tbody>
                    <tfoot>
                        <tr>
                            <th scope="row">{ "All pods" }</th>
                            <td class="number">{ overview.total_pods }</td>
                            { for overview.totals.iter().map(amount) }
                            <td colspan="2" />
                        </tr>
                    </tfoot>
                </table>
            </div>
            if rows.len() > *shown {
                <button type="button" onclick={let shown = shown.clone(); move |_| shown.set(*shown + PAGE_OF_ROWS)}>{ format!("Show more of the {} left", rows.len() - *shown) }</button>
            }
        </>
    }
}
