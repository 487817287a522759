//! What the shell and both modes build with. Nothing here knows of Life or Collatz.

pub mod action;
pub mod as_text;
pub mod banners;
pub mod buttons;
pub mod dialog;
pub mod fields;
pub mod file_dialog;
pub mod finder;
pub mod folder;
pub mod help;
pub mod navigator;
pub mod platform;
pub mod pointer;
pub mod shell;
pub mod spreader;
pub mod style;
pub mod widgets;
