//! Running dispatches in submissions that are short and few.
//!
//! A desktop resets a GPU that stays busy with one submission for two seconds.

use super::Gpu;
use super::receipts::Receipts;
use teem_core::error::Result;

/// A compute dispatch that is ready to run, any number of times.
#[derive(Clone)]
pub(crate) struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: Workgroups,
    /// The part of one submission's time that it takes.
    load: f64,
}

#[derive(Clone)]
enum Workgroups {
    Fixed([u32; 2]),
    /// Three counts, at this offset in a buffer.
    Indirect(wgpu::Buffer, u64),
}

impl Dispatch {
    /// The same dispatch, cut down to one workgroup.
    pub fn first_workgroup(&self) -> Self {
        Self { workgroups: Workgroups::Fixed([1, 1]), ..self.clone() }
    }

    /// The same dispatch, with as many workgroups as an earlier pass has written into a buffer.
    /// There must always be one, to sign the receipt.
    pub fn indirect(self, counts: &wgpu::Buffer, offset: u64) -> Self {
        Self { workgroups: Workgroups::Indirect(counts.clone(), offset), ..self }
    }
}

impl Gpu {
    /// `resources` are numbered by their bindings, and `load` is the part of one submission's time that it takes.
    /// The pipeline must sign the receipt of `shaders/receipt.wgsl`.
    pub fn dispatch<'a>(
        &self,
        pipeline: &wgpu::ComputePipeline,
        resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
        workgroups: [u32; 2],
        load: f64,
    ) -> Dispatch {
        let mut entries: Vec<_> =
            resources.into_iter().map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        entries.push(wgpu::BindGroupEntry {
            binding: Receipts::BINDING,
            resource: self.receipts.buffer.as_entire_binding(),
        });
        let layout = &pipeline.get_bind_group_layout(0);
        let bindings =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        Dispatch { pipeline: pipeline.clone(), bindings, workgroups: Workgroups::Fixed(workgroups), load }
    }

    /// Runs the dispatches in order, and returns when the device has finished them.
    pub fn run<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) -> Result<()> {
        match self.submit(dispatches)? {
            Some(last) => self.wait_for(&last),
            None => self.check(),
        }
    }

    /// Runs the dispatches in order, and returns while the last of them are still on their way.
    pub fn start<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) -> Result<()> {
        self.submit(dispatches).map(drop)
    }

    fn submit<'a>(&self, dispatches: impl IntoIterator<Item = &'a Dispatch>) -> Result<Option<wgpu::SubmissionIndex>> {
        // A tiny dispatch still takes time to start, and the device should not idle while very many are encoded.
        const LEAST_LOAD: f64 = 1.0 / 128.0;
        let mut dispatches = dispatches.into_iter().peekable();
        let mut in_flight = None;
        while dispatches.peek().is_some() {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            let mut load = 0.0;
            let mut count = 0;
            // The first dispatch goes in whatever its load.
            while let Some(dispatch) = dispatches.next_if(|next| count == 0 || load + next.load <= 1.0) {
                pass.set_pipeline(&dispatch.pipeline);
                pass.set_bind_group(0, &dispatch.bindings, &[]);
                match &dispatch.workgroups {
                    &Workgroups::Fixed([across, down]) => pass.dispatch_workgroups(across, down, 1),
                    Workgroups::Indirect(counts, offset) => pass.dispatch_workgroups_indirect(counts, *offset),
                }
                load += dispatch.load.max(LEAST_LOAD);
                count += 1;
            }
            self.receipts.close(pass);
            let submission = self.receipts.submit(&self.queue, encoder, count).index;
            // Waiting for the one before keeps the device busy and the queue short.
            if let Some(earlier) = in_flight.replace(submission) {
                self.wait_for(&earlier)?;
            }
        }
        Ok(in_flight)
    }
}
