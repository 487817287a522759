//! The library's remedies, in terms of commands and options.

use teem_core::error::{Remedy, Setting};

pub(super) fn word(remedy: &Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::SmallerBoard => "choose a smaller --size".into(),
        Remedy::BoardOfAtLeast(size) => format!("use --size {size} or more"),
        Remedy::OtherSize => "give another --size to centre it".into(),
        Remedy::InfinitePlane => "use --edges infinite".into(),
        Remedy::MoreMemory => "allow more with --memory".into(),
        Remedy::FewerThreads => "lower --threads".into(),
        Remedy::CpuEngine => "use --engine cpu".into(),
        Remedy::AutoEngine => "use --engine auto".into(),
        Remedy::ListAdapters => "`teem devices` lists them".into(),
        Remedy::ChooseRule => "--rule takes the cells of a two-state file".into(),
        Remedy::SmallerRegion => "choose a smaller --region".into(),
        Remedy::OtherOutputFile => "choose another -o".into(),
        Remedy::Shard => "use fewer, or --shard".into(),
        Remedy::Drop(settings) => {
            let options: Vec<_> = settings.iter().map(|&setting| option(setting)).collect();
            format!("drop {}", options.join(" or "))
        }
        Remedy::Change(Setting::Interval) => "skip some with --every K, or give --every 1".into(),
        Remedy::Change(Setting::Goal) => "name the last generation with a suitable --to".into(),
        Remedy::Change(setting) => format!("choose another {}", option(*setting)),
        Remedy::FollowOnePath => "follow it with `teem collatz path`".into(),
        Remedy::OneProcess => "run it without --mpi".into(),
        Remedy::LeaveOutPeer => "leave it out with --no-peer".into(),
    })
}

fn option(setting: Setting) -> &'static str {
    match setting {
        Setting::Pattern => "the pattern",
        Setting::Size => "--size",
        Setting::Edges => "--edges",
        Setting::Rule => "--rule",
        Setting::Density => "--density",
        Setting::Seed => "--seed",
        Setting::Engine => "--engine",
        Setting::Adapter => "--adapter",
        Setting::Region => "--region",
        Setting::Interval => "--every",
        Setting::Goal => "--to",
        Setting::Checkpoint => "--checkpoint",
        Setting::Resume => "--resume",
        Setting::Series => "--series",
        Setting::ImageSize => "--image-size",
        Setting::Noise => "--noise",
        Setting::UpdateProbability => "--update-probability",
    }
}
