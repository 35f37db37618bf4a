//! Living on a host's device, and in its passes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use glam::{DVec3, UVec2, Vec3};
use railod_models::MemoryFiles;
use railod_render::wgpu::{self, LoadOp, Operations, StoreOp, TextureFormat, TextureUsages};
use railod_render::{
    Camera, DepthRange, Gpu, GpuError, PassLayout, Renderer, ViewOptions, ViewPass, World,
};
use railod_tiers::Preset;

use crate::fixtures::*;

/// Its rows of four-byte texels need no padding in a buffer.
const SIDE: u32 = 64;

fn attachment(format: TextureFormat) -> wgpu::Texture {
    GPU.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

/// The texels in the middle and near a corner.
fn read(texture: &wgpu::Texture) -> [[u8; 4]; 2] {
    let buffer = GPU.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIDE * SIDE).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
    GPU.queue.submit([encoder.finish()]);
    let (mapped, done) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| mapped.send(result).unwrap());
    GPU.wait().unwrap();
    done.recv().unwrap().unwrap();
    let bytes = buffer.get_mapped_range(..).unwrap();
    [SIDE / 2, 2].map(|at| bytes.as_chunks().0[(at * SIDE + at) as usize])
}

/// The host's own pass, over its own blue, with all its own geometry at one depth.
fn paint(view: &ViewPass, color: Option<&wgpu::Texture>, depth: &wgpu::Texture, own_depth: f32) {
    let color = color.map(|texture| texture.create_view(&Default::default()));
    let color = color.as_ref().map(|view| {
        let ops = Operations { load: LoadOp::Clear(wgpu::Color::BLUE), store: StoreOp::Store };
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    });
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    view.paint(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(Operations { load: LoadOp::Clear(own_depth), store: StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    }));
    GPU.queue.submit([encoder.finish()]);
}

fn red_panel() -> World {
    stand(MemoryFiles::new(), panel(0.0, 1.0, "SetColor,255,0,0"), Preset::Off)
}

/// The panel is in the middle, and leaves the corners clear.
fn from(z: f64) -> Camera {
    Camera::looking_at(DVec3::Z * z, DVec3::ZERO, 0.8, UVec2::splat(SIDE))
}

fn depth_at(range: DepthRange, distance: f32) -> f32 {
    range.to_clip(&from(-10.0)).project_point3(Vec3::Z * distance).z
}

#[test]
fn it_draws_into_the_hosts_pass_and_shares_its_depth() {
    let (mut world, mut renderer) = (red_panel(), Renderer::headless(&GPU));
    let forward = DepthRange { near: 0.5, far: 500.0, is_reversed: false };
    for (format, range) in [
        (TextureFormat::Rgba8Unorm, DepthRange::default()),
        (TextureFormat::Rgba8UnormSrgb, forward),
    ] {
        let layout = PassLayout { range, samples: 1, sky: false, ..PassLayout::new(format) };
        let mut view = ViewPass::new(&GPU, layout);
        renderer.prepare(world.frame(&from(-10.0), FRAME), &mut view).unwrap();
        let (color, depth) = (attachment(format), attachment(layout.depth));
        for (own_distance, middle) in [(10.1, [0.5, 0.0, 0.0]), (9.9, [0.0, 0.0, 1.0])] {
            paint(&view, Some(&color), &depth, depth_at(range, own_distance));
            let [[r, g, b, _], corner] = read(&color);
            assert_color([r, g, b], middle);
            assert_eq!(corner, [0, 0, 255, 255]);
        }
    }
}

#[test]
fn a_picture_and_a_shadow_map_are_prepared_together_and_painted_after() {
    let abilities = GPU.adapter.get_downlevel_capabilities().flags;
    if !abilities.contains(wgpu::DownlevelFlags::DEPTH_TEXTURE_AND_BUFFER_COPIES) {
        return eprintln!("skipped: this adapter cannot read depths back");
    }
    let (mut world, mut renderer) = (red_panel(), Renderer::headless(&GPU));
    let main = world.main_view();
    let shadow = world.add_view(ViewOptions::shadow_of(main)).unwrap();
    let layout = PassLayout { samples: 1, ..PassLayout::new(TextureFormat::Rgba8Unorm) };
    let mut passes =
        [layout, PassLayout { color: None, ..layout }].map(|it| ViewPass::new(&GPU, it));
    world.look(main, &from(-10.0)).unwrap();
    world.look(shadow, &from(-20.0)).unwrap();
    world.update(FRAME);
    for (view, pass) in [main, shadow].into_iter().zip(&mut passes) {
        renderer.prepare(world.draw(view).unwrap(), pass).unwrap();
    }
    let (color, depth) = (attachment(TextureFormat::Rgba8Unorm), attachment(layout.depth));
    for (pass, color, distance) in [(&passes[0], Some(&color), 10.0), (&passes[1], None, 20.0)] {
        paint(pass, color, &depth, layout.range.farthest());
        let [middle, corner] = read(&depth).map(f32::from_le_bytes);
        assert!((middle / depth_at(layout.range, distance) - 1.0).abs() < 1e-4, "{middle}");
        assert_eq!(corner, layout.range.farthest());
    }
}

#[test]
fn the_hosts_callbacks_hear_of_its_own_faults_and_of_none_of_ours() {
    let Gpu { adapter, device, queue, .. } = Gpu::headless().unwrap();
    let counts = Arc::new([0, 0].map(AtomicUsize::new));
    let (errors, losses) = (Arc::clone(&counts), Arc::clone(&counts));
    device.on_uncaptured_error(Arc::new(move |_| _ = errors[0].fetch_add(1, SeqCst)));
    device.set_device_lost_callback(move |_, _| _ = losses[1].fetch_add(1, SeqCst));
    let heard = || counts.each_ref().map(|count| count.load(SeqCst));

    let gpu = Gpu::new(adapter, device.clone(), queue);
    let (mut world, mut renderer) = (red_panel(), Renderer::headless(&gpu));
    let wrong_size = renderer.target(UVec2::ONE).unwrap().create_view(&Default::default());
    let refused = renderer.draw(world.frame(&from(-10.0), FRAME), &wrong_size);
    assert!(matches!(refused, Err(GpuError::Driver(_))), "{refused:?}");
    assert_color(renderer.picture(world.list()).unwrap().at(32, 32), [0.5, 0.0, 0.0]);
    assert_eq!(heard(), [0, 0]);

    let _ = device
        .create_sampler(&wgpu::SamplerDescriptor { anisotropy_clamp: 0, ..Default::default() });
    assert_eq!(heard(), [1, 0]);
    device.destroy();
    let _ = device.poll(wgpu::PollType::wait_indefinitely());
    assert!(renderer.picture(world.list()).is_err());
    assert_eq!(heard(), [1, 1]);
}

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(Gpu, GpuError, Renderer, ViewPass, PassLayout)>();
};
