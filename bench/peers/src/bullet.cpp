// A C interface to btDbvt for bullet.rs. Traversals are inlined here from Bullet's header.

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace {

struct Tree {
    btDbvt dbvt;
    std::vector<btDbvtNode*> leaves;  // By id.
    btNodeStack stack;
    std::vector<uint32_t> found;
};

// The layout of harness::geometry::Segment<3>.
struct Segment {
    float origin[3], direction[3], inverse[3], length;
};

struct Found {
    const uint32_t* ids;
    size_t count;
};

static_assert(sizeof(btDbvtVolume) == 8 * sizeof(float), "bullet.rs assumes single precision");

btVector3 vector(const float* parts) { return btVector3(parts[0], parts[1], parts[2]); }

uint32_t id_of(const btDbvtNode* leaf) { return uint32_t(reinterpret_cast<uintptr_t>(leaf->data)); }

struct Collect final : btDbvt::ICollide {
    std::vector<uint32_t>& ids;
    explicit Collect(std::vector<uint32_t>& ids) : ids(ids) { ids.clear(); }
    void Process(const btDbvtNode* leaf) override { ids.push_back(id_of(leaf)); }
    void Process(const btDbvtNode* a, const btDbvtNode* b) override {
        ids.push_back(id_of(a));
        ids.push_back(id_of(b));
    }
};

// The traversal has shown that the ray hits the leaf, so only the distance is left to find.
struct Closest final : btDbvt::ICollide {
    btVector3 origin, inverse;
    float distance = INFINITY;
    void Process(const btDbvtNode* leaf) override {
        btVector3 enter = (leaf->volume.Mins() - origin) * inverse;
        enter.setMin((leaf->volume.Maxs() - origin) * inverse);
        distance = std::min(distance, std::max({enter.x(), enter.y(), enter.z(), 0.0f}));
    }
};

}  // namespace

extern "C" {

Tree* dbvt_new() { return new Tree; }

void dbvt_delete(Tree* tree) { delete tree; }

void dbvt_insert(Tree* tree, uint32_t id, const btDbvtVolume* box) {
    if (id >= tree->leaves.size()) tree->leaves.resize(id + 1);
    tree->leaves[id] = tree->dbvt.insert(*box, reinterpret_cast<void*>(uintptr_t(id)));
}

void dbvt_build(Tree* tree, const btDbvtVolume* boxes, uint32_t count) {
    // Leaves can only be made by insertion, which takes quadratic time on sorted input.
    std::vector<uint32_t> order(count);
    for (uint32_t id = 0; id < count; ++id) order[id] = id;
    std::shuffle(order.begin(), order.end(), std::minstd_rand());
    for (uint32_t id : order) dbvt_insert(tree, id, boxes + id);
    // The last leaves of each branch are paired in cubic time, so the default of 128 is slow.
    tree->dbvt.optimizeTopDown(8);
}

void dbvt_remove(Tree* tree, uint32_t id) { tree->dbvt.remove(tree->leaves[id]); }

void dbvt_update(Tree* tree, uint32_t id, const btDbvtVolume* box) {
    btDbvtVolume volume = *box;
    tree->dbvt.update(tree->leaves[id], volume);
}

void dbvt_optimize(Tree* tree) { tree->dbvt.optimizeIncremental(1); }

Found dbvt_overlaps(Tree* tree, const btDbvtVolume* area) {
    Collect collect(tree->found);
    tree->dbvt.collideTVNoStackAlloc(tree->dbvt.m_root, *area, tree->stack, collect);
    return {tree->found.data(), tree->found.size()};
}

Found dbvt_pairs(Tree* tree) {
    Collect collect(tree->found);
    tree->dbvt.collideTTpersistentStack(tree->dbvt.m_root, tree->dbvt.m_root, collect);
    return {tree->found.data(), tree->found.size()};
}

float dbvt_cast(Tree* tree, const Segment* ray) {
    Closest closest;
    closest.origin = vector(ray->origin);
    closest.inverse = vector(ray->inverse);
    unsigned signs[3] = {ray->inverse[0] < 0, ray->inverse[1] < 0, ray->inverse[2] < 0};
    const btVector3 end = closest.origin + vector(ray->direction) * ray->length, thin(0, 0, 0);
    tree->dbvt.rayTestInternal(tree->dbvt.m_root, closest.origin, end, closest.inverse, signs,
                               ray->length, thin, thin, tree->stack, closest);
    return closest.distance;
}

int dbvt_levels(const Tree* tree) { return btDbvt::maxdepth(tree->dbvt.m_root); }
}
