//! Every workload in one sortable table.

mod columns;
mod rows;

use podcalc_view::{Column, Id, Overview, Table, TableSettings, Total, WorkloadId};
use yew::prelude::*;

use crate::controls::{Binding, button, input_of, value_picker};
use crate::widgets::aside;
use columns::{COLUMNS, is_number};
use rows::{GroupRows, amount, gpus};

/// Each is a value of `TableSettings::all_replicas`.
const FIGURES: &[(bool, &str)] = &[(false, "Figures for one pod"), (true, "Figures for all replicas")];

pub struct Props<'a> {
    pub table: &'a Table,
    pub overview: &'a Overview,
    pub settings: Binding<'a, TableSettings>,
    pub on_more: Callback<MouseEvent>,
    /// Every row is drawn again when this is another callback.
    pub on_open: &'a Callback<WorkloadId>,
}

pub fn view(Props { table, overview, settings, on_more, on_open }: Props) -> Html {
    let filter = settings.value.filter.trim();
    let hidden = table.matching - table.groups.len();
    html! {
        <>
            { controls(&settings) }
            { left_off_paper(filter, overview.groups, table.matching, table.groups.len()) }
            <div class="scroller">{ rows(table, overview, &settings, on_open) }</div>
            if filter.is_empty() {
                { overview.limits_note.as_deref().map(aside) }
            }
            if table.matching == 0 {
                { aside("No workload matches the filter.") }
            } else if hidden > 0 {
                { button("lengthens on-screen", &format!("Show more ({hidden} left)"), on_more) }
            }
        </>
    }
}

fn controls(settings: &Binding<TableSettings>) -> Html {
    let on_filter = settings.update(|settings, event: InputEvent| settings.filter = input_of(&event).value());
    let on_figures = settings.update(|settings, all_replicas| settings.all_replicas = all_replicas);
    html! {
        <div class="controls">
            <input
                type="search"
                class="on-screen"
                aria-label="Filter the workloads"
                placeholder="Filter"
                value={settings.value.filter.clone()}
                oninput={on_filter}
            />
            { value_picker("Figures", FIGURES, settings.value.all_replicas, on_figures) }
        </div>
    }
}

/// Which rows a print leaves out. On screen, the filter's box and the button for more rows say it.
fn left_off_paper(filter: &str, all: usize, matching: usize, shown: usize) -> Html {
    html! {
        <p class="on-paper">
            if !filter.is_empty() {
                { format!("The filter “{filter}” leaves out {} of the {all} workloads. ", all - matching) }
            }
            if matching > shown {
                { format!("Only the first {shown} of {matching} rows are printed. ") }
                { "To print more, choose “Show more” under the table first." }
            }
        </p>
    }
}

fn rows(table: &Table, overview: &Overview, settings: &Binding<TableSettings>, on_open: &Callback<WorkloadId>) -> Html {
    let all_replicas = settings.value.all_replicas;
    let has_namespaces = overview.totals.len() > 1;
    let has_gpus = table.has_gpus;
    let columns = COLUMNS.iter().filter(|(column, _)| has_gpus || *column != Column::Gpus);
    html! {
        <table class="workloads">
            <thead>
                <tr>{ for columns.map(|&(column, title)| heading(column, title, settings)) }</tr>
            </thead>
            <tbody>
                for group in &table.groups {
                    <GroupRows
                        key={group.workload.index()}
                        group={group.clone()}
                        {all_replicas}
                        {has_namespaces}
                        {has_gpus}
                        {on_open}
                    />
                }
            </tbody>
            if settings.value.filter.trim().is_empty() {
                <tfoot>{ for overview.totals.iter().map(|each| total(each, has_gpus)) }</tfoot>
            }
        </table>
    }
}

/// A click sorts by the column, and a second click reverses the order.
fn heading(column: Column, title: &'static str, settings: &Binding<TableSettings>) -> Html {
    let is_sorted = column == settings.value.sort;
    let direction = if settings.value.is_ascending() { "ascending" } else { "descending" };
    let onclick = settings.update(move |settings, _| {
        settings.sort = column;
        settings.reversed = is_sorted && !settings.reversed;
    });
    html! {
        <th scope="col" class={is_number(column).then_some("number")} aria-sort={is_sorted.then_some(direction)}>
            { button("", title, onclick) }
        </th>
    }
}

fn total(total: &Total, has_gpus: bool) -> Html {
    html! {
        <tr>
            <th scope="row" colspan="2">{ &total.label }</th>
            <td class="number">{ total.pods }</td>
            { for total.amounts.iter().map(amount) }
            if has_gpus {
                { gpus(total.gpus) }
            }
            <td />
        </tr>
    }
}
