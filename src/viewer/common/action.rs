//! Actions: what a button or a key can do. Each mode lists its own with `actions!`, which gives each its name, key
//! and tooltip in one place.

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

/// What a line of `actions!` can hold down with its key.
pub mod held {
    use eframe::egui::Modifiers;

    pub const NONE: Modifiers = Modifiers::NONE;
    pub const SHIFT: Modifiers = Modifiers::SHIFT;
    pub const COMMAND: Modifiers = Modifiers::COMMAND;
    /// For the keys that a browser keeps to itself.
    pub const COMMAND_OR_ALT: Modifiers = if teem_core::platform::IN_A_BROWSER { Modifiers::ALT } else { COMMAND };
    pub const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
}

/// The actions that the help lists under one title.
pub struct Group<A: 'static> {
    pub title: &'static str,
    pub actions: &'static [A],
}

/// A mode's table of actions. `actions!` implements it.
pub trait ActionTable: Copy + Eq + std::hash::Hash + std::fmt::Debug + 'static {
    const GROUPS: &[Group<Self>];

    fn label(self) -> &'static str;

    /// What it does, in a few words.
    fn tip(self) -> &'static str;

    fn shortcut(self) -> KeyboardShortcut;

    /// Whether holding its key does it again and again.
    fn repeats(self) -> bool;

    /// Some are only for a desktop, and some only for a browser.
    fn is_offered(self) -> bool;

    fn all() -> impl Iterator<Item = Self> {
        Self::GROUPS.iter().flat_map(|group| group.actions).copied().filter(|action| action.is_offered())
    }

    /// Its shortcut, as this platform writes it.
    fn keys(self, context: &egui::Context) -> String {
        let shortcut = self.shortcut();
        let symbol = shortcut.logical_key.symbol_or_name();
        if symbol.is_ascii() && shortcut.modifiers.is_none() {
            symbol.into()
        } else {
            context.format_shortcut(&shortcut)
        }
    }

    fn tooltip(self, context: &egui::Context) -> String {
        format!("{} ({})", self.tip(), self.keys(context))
    }

    /// The action that an input event asks for.
    fn of_event(event: &Event) -> Option<Self> {
        match *event {
            // egui turns these two shortcuts into events of their own.
            Event::Cut => Self::of_key(Key::X, Modifiers::COMMAND),
            Event::Copy => Self::of_key(Key::C, Modifiers::COMMAND),
            Event::Key { key, modifiers, repeat, pressed: true, .. } => {
                Self::of_key(key, modifiers).filter(|action| !repeat || action.repeats())
            }
            _ => None,
        }
    }

    /// Shift and Alt are ignored unless an action has them, since keyboards differ in what needs them.
    fn of_key(pressed: Key, modifiers: Modifiers) -> Option<Self> {
        let key = match pressed {
            Key::Z if modifiers.command && modifiers.shift => Key::Y,
            Key::Equals => Key::Plus,
            Key::Backspace => Key::Delete,
            Key::F1 => Key::Questionmark,
            other => other,
        };
        let find = |shift: bool, alt: bool| {
            Self::all().find(|action| {
                let KeyboardShortcut { modifiers: own, logical_key } = action.shortcut();
                logical_key == key && own.command == modifiers.command && own.shift == shift && own.alt == alt
            })
        };
        find(modifiers.shift, modifiers.alt).or_else(|| find(modifiers.shift, false)).or_else(|| find(false, false))
    }

    /// The actions that this pass's keys ask for. Those keys and any typed text are taken out of the input, so that
    /// Space does not also press a focused button, nor a letter land in the field that it has focused.
    fn take_from_keys(context: &egui::Context) -> Vec<Self> {
        // Enter is how a button that has the focus is pressed.
        let leaves_enter = context.memory(|memory| memory.focused().is_some());
        let is_free = |action: &Self| !leaves_enter || action.shortcut().logical_key != Key::Enter;
        let mut actions = Vec::new();
        context.input_mut(|input| {
            input.events.retain(|event| match Self::of_event(event).filter(is_free) {
                Some(action) => {
                    actions.push(action);
                    false
                }
                None => !matches!(event, Event::Text(_)),
            });
        });
        actions
    }
}

/// Defines the enum `Action` and its table. A line is `Name: "Label", MODIFIERS + Key, "Tip";`.
macro_rules! actions {
    (
        $($title:literal { $($action:ident: $label:literal, $modifiers:ident + $key:ident, $tip:literal;)* })*
        repeating: $($repeating:ident),*;
        desktop_only: $($desktop:ident),*;
        browser_only: $($browser:ident),*;
    ) => {
        use $crate::viewer::common::action::{ActionTable, Group, held};
        use eframe::egui::{Key, KeyboardShortcut};

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Action { $($($action,)*)* }

        impl ActionTable for Action {
            const GROUPS: &[Group<Self>] = &[$(Group { title: $title, actions: &[$(Self::$action),*] }),*];

            fn label(self) -> &'static str {
                match self { $($(Self::$action => $label,)*)* }
            }

            fn tip(self) -> &'static str {
                match self { $($(Self::$action => $tip,)*)* }
            }

            fn shortcut(self) -> KeyboardShortcut {
                match self { $($(Self::$action => KeyboardShortcut::new(held::$modifiers, Key::$key),)*)* }
            }

            fn repeats(self) -> bool {
                matches!(self, $(Self::$repeating)|*)
            }

            fn is_offered(self) -> bool {
                let absent: &[Self] =
                    if teem_core::platform::IN_A_BROWSER { &[$(Self::$desktop),*] } else { &[$(Self::$browser),*] };
                !absent.contains(&self)
            }
        }

        #[test]
        fn every_action_has_a_key_of_its_own() {
            for action in Action::all() {
                let KeyboardShortcut { modifiers, logical_key: key } = action.shortcut();
                let event = eframe::egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
                assert_eq!(Action::of_event(&event), Some(action));
            }
        }
    };
}

pub(crate) use actions;
