//! The rows of tabs.

use podcalc_view::PanelKind;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::controls::{filter_map, optional_picker, send};
use crate::tab::Tab;

pub struct Tabs<'a> {
    /// The views on offer, in order.
    pub offered: &'a [Tab],
    pub current: Tab,
    pub on_show: Callback<Tab>,
}

struct TitledTab {
    tab: Tab,
    title: &'static str,
}

/// The four answers. The panels are in a menu, so that one pod's view stays quiet.
pub fn of_workload(tabs: &Tabs) -> Html {
    let (mut in_row, mut in_menu) = (Vec::new(), Vec::new());
    for &tab in tabs.offered {
        match tab {
            Tab::Panel(_) => in_menu.push(tab),
            _ => in_row.push(TitledTab { tab, title: tab.title() }),
        }
    }
    row(tabs, &in_row, in_menu)
}

/// The table of workloads and the panels, with the simulations in the menu.
pub fn of_input(tabs: &Tabs) -> Html {
    let (mut in_row, mut in_menu) = (Vec::new(), Vec::new());
    if let Some(tab) = tab_of_table(tabs) {
        in_row.push(TitledTab { tab, title: "Workloads" });
    }
    for &tab in tabs.offered {
        match tab {
            Tab::Panel(PanelKind::Load(_)) => in_menu.push(tab),
            Tab::Panel(_) => in_row.push(TitledTab { tab, title: tab.title() }),
            _ => {}
        }
    }
    row(tabs, &in_row, in_menu)
}

/// While no workload is open, each of a workload's tabs shows the table.
fn tab_of_table(tabs: &Tabs) -> Option<Tab> {
    if tabs.current.panel().is_none() {
        return Some(tabs.current);
    }
    tabs.offered.iter().copied().find(|tab| tab.panel().is_none())
}

pub fn panel(tab: Tab, content: Html) -> Html {
    html! { <div role="tabpanel" id="panel" aria-label={tab.title()}>{ content }</div> }
}

fn row(tabs: &Tabs, in_row: &[TitledTab], in_menu: Vec<Tab>) -> Html {
    html! {
        <div class={classes!("tabs", in_menu.contains(&tabs.current).then_some("on-more"))}>
            if !in_row.is_empty() {
                { tab_list(tabs, in_row) }
            }
            if !in_menu.is_empty() {
                { menu(tabs, in_menu) }
            }
        </div>
    }
}

fn menu(tabs: &Tabs, in_menu: Vec<Tab>) -> Html {
    let titles = in_menu.iter().map(|tab| tab.title().into()).collect();
    let selected = in_menu.iter().position(|tab| *tab == tabs.current);
    let on_choose = filter_map(&tabs.on_show, move |index: Option<usize>| in_menu.get(index?).copied());
    optional_picker("More views", "More", titles, selected, on_choose)
}

fn tab_list(tabs: &Tabs, in_row: &[TitledTab]) -> Html {
    let focusable = in_row.iter().position(|each| each.tab == tabs.current).unwrap_or(0);
    html! {
        <div role="tablist" aria-label="Views" onkeydown={|event: KeyboardEvent| _ = follow_arrow_key(&event)}>
            for (index, each) in in_row.iter().enumerate() {
                <button
                    type="button"
                    role="tab"
                    aria-controls="panel"
                    aria-selected={(each.tab == tabs.current).to_string()}
                    tabindex={if index == focusable { "0" } else { "-1" }}
                    onclick={send(&tabs.on_show, each.tab)}
                >
                    { each.title }
                </button>
            }
        </div>
    }
}

fn follow_arrow_key(event: &KeyboardEvent) -> Option<()> {
    let tab: Element = event.target_dyn_into()?;
    let list = tab.parent_element()?;
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or(list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or(list.last_element_child()),
        _ => None,
    };
    let next: HtmlElement = next?.dyn_into().ok()?;
    next.click();
    next.focus().ok()
}
