//! A web page. What is best said in JavaScript is in `web/host.js`.

pub(super) mod files;
pub(super) mod room;
pub mod threads;
