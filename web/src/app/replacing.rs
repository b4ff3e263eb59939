//! The actions that swap the whole text, and how each is undone.

use podcalc_view::{Id, WorkloadId};

use super::App;
use super::toast::{Toast, Undo};
use crate::draft;
use crate::examples::{Example, is_disposable};
use crate::examples_menu::Choice;
use crate::link::{Link, OpenView};
use crate::store::Durability;

impl App {
    pub(super) fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Example(example) => self.open_example(example),
            Choice::EarlierText(id) => self.bring_back(self.store.earlier_text(id)),
            Choice::UndoClear => self.undo_clear(),
        }
    }

    fn open_example(&mut self, example: &Example) {
        let mut link = self.link_with_text(example.text);
        link.open.view = example.tab.name().into();
        link.open.workload = example.workload.map(WorkloadId::from_index);
        self.replace(link, "The example replaced your text.");
    }

    pub(super) fn open_file(&mut self, text: &str) {
        let Some(editor) = &self.editor else { return };
        if is_disposable(&editor.text()) {
            return self.replace(self.link_with_text(text), "The file replaced your text.");
        }
        editor.append(text);
        self.is_own_edit = true;
        self.toast = Some(Toast::with_undo("Added below your text.", Undo::Edit));
    }

    pub(super) fn clear(&mut self) {
        self.take_settings(self.link_with_text(""));
        match self.store.clear(&self.settings()) {
            Some(cleared) => self.toast = Some(Toast::cleared(&cleared, self.source)),
            None => self.keep_only_lasting_undo(),
        }
    }

    pub(super) fn undo(&mut self) {
        let Some(editor) = &self.editor else { return };
        match self.toast.take().and_then(|toast| toast.undo) {
            Some(Undo::Edit) => editor.undo(),
            Some(Undo::Replacement(link)) => _ = self.swap_in(*link),
            Some(Undo::Clear) => self.undo_clear(),
            None => {}
        }
    }

    fn undo_clear(&mut self) {
        self.toast = None;
        self.bring_back(self.store.undo_clear());
    }

    /// `stored` is a draft in JSON, or `None` if another tab has removed it since it was offered.
    fn bring_back(&mut self, stored: Option<String>) {
        let Some(Link { text, options, .. }) = stored.as_deref().and_then(draft::parse) else { return };
        self.toast = None;
        self.replace(Link { options, ..self.link_with_text(&text) }, "The earlier text replaced your text.");
    }

    /// Another text on the same tab, without the settings that were about the old one.
    fn link_with_text(&self, text: &str) -> Link {
        let mut options = self.options.clone();
        options.scenario = Default::default();
        let open = OpenView { view: self.tab.name().into(), baseline: self.baseline.clone(), ..OpenView::default() };
        Link { text: text.into(), options, open }
    }

    fn replace(&mut self, link: Link, what_happened: &str) {
        let Some(editor) = &self.editor else { return };
        let old = Link { text: editor.text(), options: self.options.clone(), open: self.open_view() };
        let is_nothing_lost = is_disposable(&old.text) || old.text == link.text;
        let durability = self.swap_in(link);
        if is_nothing_lost {
            self.keep_only_lasting_undo();
        } else {
            self.toast = Some(Toast::replaced(what_happened, old, durability));
        }
    }

    /// Nothing of the visitor's went this time, so Undo still leads to what went before.
    fn keep_only_lasting_undo(&mut self) {
        self.toast.take_if(|toast| matches!(toast.undo, None | Some(Undo::Edit)));
    }

    /// Gives how long the old text lasts in the list of replaced texts, if it went there.
    fn swap_in(&mut self, link: Link) -> Option<Durability> {
        let text = self.take_settings(link);
        self.store.replace_text(&text, &self.settings())
    }

    /// Gives the link's text, which the caller puts in the editor.
    fn take_settings(&mut self, Link { text, options, open }: Link) -> String {
        self.options = options;
        self.show(open);
        self.lesson = None;
        self.lesson_list = None;
        // The editor reports no change when both texts are empty.
        let stays_empty = text.is_empty() && self.editor.as_ref().is_some_and(|editor| editor.text().is_empty());
        self.is_own_edit = !stays_empty;
        text
    }
}
