// A mesh against a copy of itself in FCL. In `float` its templates are compiled here, for this CPU.
// The traversals are those that `fcl::collide` and `fcl::distance` choose, without their dispatch.

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/detail/traversal/collision/mesh_collision_traversal_node.h>
#include <fcl/narrowphase/detail/traversal/collision_node.h>
#include <fcl/narrowphase/detail/traversal/distance/mesh_distance_traversal_node.h>

using Model = fcl::BVHModel<fcl::OBBRSSf>;

// A quaternion x, y, z, w, then a translation.
static fcl::Transform3f transform(const float* pose) {
    fcl::Transform3f result = fcl::Transform3f::Identity();
    result.linear() = fcl::Quaternionf(pose[3], pose[0], pose[1], pose[2]).toRotationMatrix();
    result.translation() = fcl::Vector3f(pose[4], pose[5], pose[6]);
    return result;
}

extern "C" {

Model* fcl_new(const float* vertices, size_t vertex_count, const unsigned* triangles, size_t triangle_count) {
    std::vector<fcl::Vector3f> points;
    std::vector<fcl::Triangle> faces;
    for (size_t i = 0; i < vertex_count; i++) points.emplace_back(vertices + 3 * i);
    for (size_t i = 0; i < triangle_count; i++)
        faces.emplace_back(triangles[3 * i], triangles[3 * i + 1], triangles[3 * i + 2]);
    Model* model = new Model;
    model->beginModel();
    model->addSubModel(points, faces);
    model->endModel();
    return model;
}

void fcl_free(Model* model) { delete model; }

bool fcl_overlaps(const Model* model, const float* pose) {
    fcl::CollisionRequestf request;
    fcl::CollisionResultf result;
    fcl::detail::MeshCollisionTraversalNodeOBBRSS<float> node;
    fcl::detail::initialize(node, *model, fcl::Transform3f::Identity(), *model, transform(pose), request, result);
    fcl::detail::collide(&node);
    return result.isCollision();
}

float fcl_distance(const Model* model, const float* pose) {
    fcl::DistanceRequestf request(true);
    fcl::DistanceResultf result;
    fcl::detail::MeshDistanceTraversalNodeOBBRSS<float> node;
    fcl::detail::initialize(node, *model, fcl::Transform3f::Identity(), *model, transform(pose), request, result);
    fcl::detail::distance(&node);
    return result.min_distance;
}
}
