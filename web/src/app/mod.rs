//! The state of the page. The text lives in the editor, and everything else follows from it.

mod action;
mod keeping;
mod layout;
mod learning;
mod replacing;
mod showing;
mod update;

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use podcalc_view::{Answer, Baseline, Question, WorkloadId};
use wasm_bindgen::closure::Closure;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::answers::Tab;
use crate::host::{Editor, Failure, Host, OnChange, OnPrint, OnReply, read_reply, to_json};
use crate::lessons::Shelved;
use crate::paper::Problems;
use crate::setup::Setup;
use crate::store::{Keeping, OnSaved, Saved, Store};
use crate::table::TableSettings;
pub use action::{Action, Page};
use keeping::{Home, Opening};
use learning::Learning;
use replacing::Undo;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub setup: Setup,
}

struct Toast {
    text: String,
    undo: Option<Undo>,
}

impl Toast {
    fn plain(text: String) -> Self {
        Self { text, undo: None }
    }

    fn with_undo(text: &str, undo: Undo) -> Self {
        Self { text: text.into(), undo: Some(undo) }
    }
}

/// How far the edit that a button asked for has got.
#[derive(Clone, Copy, PartialEq)]
enum Editing {
    Idle,
    AwaitsFix,
    /// The text has changed, and the buttons on screen have not.
    AwaitsAnswer,
}

pub struct App {
    page: Page,
    store: Store,
    home: Home,
    link_problem: Option<String>,
    is_read_only: bool,
    is_sharing: bool,
    learning: Option<Learning>,
    shelved: Option<Shelved>,
    editor_parent: NodeRef,
    /// Holds the problems and the text while the page is printed.
    sheet: NodeRef,
    editor: Option<Editor>,
    opening_text: String,
    question: Question,
    baseline: Option<Baseline>,
    tab: Tab,
    table: TableSettings,
    /// The element's `workload` attribute, until the first answer.
    named_workload: Option<String>,
    editing: Editing,
    /// The answer for the text as it is now.
    latest: Option<Rc<Answer>>,
    /// The answer on screen, which is an older one while an edit has broken the text.
    shown: Option<Rc<Answer>>,
    /// The text was swapped whole, so the answer on screen has nothing to do with it.
    is_replaced: bool,
    /// The app made the latest edit itself, so its toast and selection stand.
    is_own_edit: bool,
    /// The latest question has no answer yet.
    is_waiting: bool,
    is_slow: bool,
    patience: Option<Timeout>,
    failure: Option<Failure>,
    toast: Option<Toast>,
    saved: Saved,
    on_change: OnChange,
    on_reply: OnReply,
    on_saved: OnSaved,
    on_print: OnPrint,
    /// Made once, so that the table draws again only the rows that changed.
    on_open_workload: Callback<WorkloadId>,
}

impl Component for App {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let Props { host, setup } = context.props();
        let store = host.store();
        let Opening { home, link, lesson, shelved, problem, cleared } = Opening::of(setup, &store);
        let tabs = Tab::offered(&setup.views);
        let act = context.link().callback(|action| action);
        let (edited, replied, saved) = (act.clone(), act.clone(), act.clone());
        let scope = context.link().clone();
        let mut app = Self {
            on_open_workload: act.reform(|index| Action::ShowWorkload(Some(index))),
            page: Page { host: host.clone(), options: link.options, tabs, act },
            home,
            link_problem: problem,
            is_read_only: setup.read_only,
            is_sharing: false,
            learning: lesson.map(|lesson| Learning { lesson, guess: None }),
            shelved,
            editor_parent: NodeRef::default(),
            sheet: NodeRef::default(),
            editor: None,
            opening_text: link.text,
            question: Question::default(),
            baseline: None,
            tab: Tab::Breakdown,
            table: TableSettings::default(),
            named_workload: setup.workload.clone(),
            editing: Editing::Idle,
            latest: None,
            shown: None,
            is_replaced: false,
            is_own_edit: false,
            is_waiting: true,
            is_slow: false,
            patience: None,
            failure: None,
            toast: cleared.map(|cleared| Toast::cleared(&cleared, home)),
            saved: Saved { open_text: Keeping::Stored, earlier_texts: Keeping::Stored },
            store,
            on_change: Closure::new(move |replaced| edited.emit(Action::Edited { replaced })),
            on_reply: Closure::new(move |answer, failure, is_too_large| {
                replied.emit(Action::Answered(read_reply(answer, failure, is_too_large)))
            }),
            on_saved: Closure::new(move |open_text, earlier_texts| {
                saved.emit(Action::Saved(Saved { open_text, earlier_texts }))
            }),
            on_print: Closure::new(move || {
                to_json(&scope.get_component().and_then(|app| app.overview().map(Problems::of)))
            }),
        };
        app.show(link.open);
        app
    }

    fn rendered(&mut self, _: &Context<Self>, is_first: bool) {
        if !is_first {
            return;
        }
        let Some((parent, sheet)) = self.editor_parent.cast::<HtmlElement>().zip(self.sheet.cast()) else { return };
        let text = std::mem::take(&mut self.opening_text);
        let editor = self.page.host.create_editor(&parent, &text, self.is_read_only, &self.on_change);
        self.start_keeping(&editor);
        self.editor = Some(editor);
        self.page.host.print_into(&sheet, &self.on_print);
        self.ask();
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        self.act(context, action)
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.layout()
    }
}
