//! Errors as Python's exceptions, with their advice in terms of its arguments.

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use teem_core::error::{Error, ErrorKind, FileFailure, Remedy, Setting};

pub(super) fn exception(error: Error) -> PyErr {
    let message = error.message(word);
    let kind = error.kind();
    match (error.into_file_failure(), kind) {
        (Some(FileFailure { path, cause, .. }), _) => match cause.raw_os_error().filter(|_| cfg!(unix)) {
            // From the number, Python picks a class such as FileNotFoundError.
            Some(number) => PyOSError::new_err((number, cause.kind().to_string(), path.into_os_string())),
            None => std::io::Error::new(cause.kind(), message).into(),
        },
        (None, ErrorKind::Memory) => PyMemoryError::new_err(message),
        (None, ErrorKind::Device) => PyRuntimeError::new_err(message),
        (None, _) => PyValueError::new_err(message),
    }
}

fn word(remedy: &Remedy) -> Option<String> {
    Some(match remedy {
        Remedy::SmallerBoard => "choose a smaller size".into(),
        Remedy::BoardOfAtLeast(size) => format!("pass size='{size}' or more"),
        Remedy::OtherSize => "pass another size to centre it".into(),
        Remedy::InfinitePlane => "pass edges='infinite'".into(),
        Remedy::MoreMemory => "allow more with memory=".into(),
        Remedy::FewerThreads => "lower threads=".into(),
        Remedy::CpuEngine => "pass engine='cpu'".into(),
        Remedy::AutoEngine => "pass engine='auto'".into(),
        Remedy::ListAdapters => "`teem devices` lists them".into(),
        Remedy::ChooseRule => "rule= takes the cells of a two-state file".into(),
        Remedy::SmallerRegion => "take a slice, as in simulation[-100:100, -100:100]".into(),
        Remedy::OtherOutputFile => "choose another output=".into(),
        Remedy::Shard => "use fewer, or shard=".into(),
        Remedy::Drop(settings) => {
            let arguments: Option<Vec<_>> = settings.iter().map(|&setting| argument(setting)).collect();
            format!("leave out {}", arguments?.join(" or "))
        }
        Remedy::Change(setting) => format!("change {}", argument(*setting)?),
        Remedy::FollowOnePath | Remedy::LeaveOutPeer | Remedy::OneProcess => return None,
    })
}

fn argument(setting: Setting) -> Option<&'static str> {
    Some(match setting {
        Setting::Pattern => "the pattern",
        Setting::Size => "size=",
        Setting::Edges => "edges=",
        Setting::Rule => "rule=",
        Setting::Density => "density=",
        Setting::Seed => "seed=",
        Setting::Engine => "engine=",
        Setting::Adapter => "adapter=",
        Setting::Region => "region=",
        Setting::Interval => "every=",
        Setting::ImageSize => "image_size=",
        Setting::Noise => "noise=",
        Setting::UpdateProbability => "update_probability=",
        Setting::Goal | Setting::Checkpoint | Setting::Resume | Setting::Series => return None,
    })
}
