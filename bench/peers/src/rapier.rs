//! rapier's broad phase. It follows pairs of fat boxes; an exact test of those is added here.

macro_rules! rapier {
    ($module:ident, $rapier:ident, $dim:literal) => {
        pub mod $module {
            use foldhash::fast::FixedState;
            use harness::answer::Changes;
            use harness::contender::{Opening, Tracker};
            use harness::geometry::Bounds;
            use harness::motion::Move;
            use indexmap::IndexMap;
            use $rapier::prelude::*;

            use crate::parry::$module::native;
            use crate::trackers::retest;

            #[derive(Default)]
            pub struct Rapier {
                broad_phase: BroadPhaseBvh,
                parameters: IntegrationParameters,
                colliders: ColliderSet,
                bodies: RigidBodySet,
                events: Vec<BroadPhasePairEvent>,
                boxes: Vec<Bounds<$dim>>,
                /// Whether the exact boxes of each fat pair overlap.
                candidates: IndexMap<(u32, u32), bool, FixedState>,
            }

            impl Rapier {
                pub fn new(opening: &Opening<$dim>) -> Self {
                    let mut this = Self { boxes: opening.boxes.to_vec(), ..Self::default() };
                    this.broad_phase.adaptive_change_detection_margin = true;
                    // Boxes are given by `set_aabb`, so no time goes into bounding shapes.
                    let shape = ColliderBuilder::ball(1.0);
                    for (bounds, &will_move) in opening.boxes.iter().zip(opening.will_move) {
                        // Without a body a collider is fixed, and by default skips other such.
                        let types = if will_move {
                            ActiveCollisionTypes::all()
                        } else {
                            Default::default()
                        };
                        let handle =
                            this.colliders.insert(shape.clone().active_collision_types(types));
                        this.broad_phase.set_aabb(&this.parameters, handle, native(bounds));
                    }
                    this.frame(&[]);
                    this
                }
            }

            fn ids(pair: ColliderPair) -> (u32, u32) {
                let [a, b] = [pair.collider1, pair.collider2].map(|it| it.into_raw_parts().0);
                (a.min(b), a.max(b))
            }

            impl Tracker<$dim> for Rapier {
                type Aabb = Bounds<$dim>;

                fn frame(&mut self, moves: &[Move<Self::Aabb>]) -> Changes {
                    let Self { broad_phase, parameters, colliders, bodies, events, .. } = self;
                    for &(id, bounds) in moves {
                        self.boxes[id as usize] = bounds;
                        let handle = ColliderHandle::from_raw_parts(id, 0);
                        broad_phase.set_aabb(parameters, handle, native(&bounds));
                    }
                    broad_phase.update(parameters, colliders, bodies, &[], &[], events);
                    let mut changes = Changes::default();
                    for event in events.drain(..) {
                        match event {
                            BroadPhasePairEvent::AddPair(pair) => {
                                self.candidates.insert(ids(pair), false);
                            }
                            BroadPhasePairEvent::DeletePair(pair) => {
                                let (a, b) = ids(pair);
                                if self.candidates.swap_remove(&(a, b)) == Some(true) {
                                    changes.ended.add_pair(a, b);
                                }
                            }
                        }
                    }
                    for (&pair, overlapping) in &mut self.candidates {
                        retest(&self.boxes, pair, overlapping, &mut changes);
                    }
                    changes
                }
            }
        }
    };
}

rapier!(plane, rapier2d, 2);
rapier!(space, rapier3d, 3);
