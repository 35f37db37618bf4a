// Each slip that a host can make gives its own status, a message that says why, and changes nothing.
// It also makes the calls that the tour leaves out: misuse SAMPLES_FOLDER
#include <math.h>
#include <string.h>

#include "check.h"

#define FAILS(status, words, call) REQUIRE((call) == RAILOD_STATUS_##status && strstr(railod_last_error(), words))

static RailodSettings settings;

static void handles(void) {
    RailodFleet *fleet, *next;
    RailodLadder *ladder = (RailodLadder *)&ladder;
    int32_t car;
    FAILS(NULL_POINTER, "RailodSettings is null", railod_ladder_create(NULL, NULL, NULL, 0, &ladder));
    REQUIRE(ladder == NULL);
    FAILS(NULL_POINTER, "RailodLevel is null", railod_ladder_create(&settings, NULL, NULL, 1, &ladder));
    FAILS(NULL_POINTER, "is null", railod_fleet_create(NULL));
    OK(railod_ladder_create(&settings, NULL, NULL, 0, &ladder));
    OK(railod_fleet_create(&fleet));
    FAILS(NULL_POINTER, "RailodFleet is null", railod_fleet_add(NULL, ladder, &car));
    FAILS(STALE_HANDLE, "another kind", railod_fleet_add((RailodFleet *)ladder, ladder, &car));
    FAILS(STALE_HANDLE, "another kind", railod_fleet_add(fleet, (RailodLadder *)fleet, &car));
    OK(railod_destroy(fleet));
    OK(railod_fleet_create(&next));
    FAILS(STALE_HANDLE, "was destroyed", railod_fleet_add(fleet, ladder, &car));
    FAILS(STALE_HANDLE, "was destroyed", railod_destroy(fleet));
    OK(railod_destroy(NULL));
    OK(railod_destroy(next));
    OK(railod_destroy(ladder));
}

static void fleets(void) {
    RailodFleet *fleet;
    RailodLadder *ladder;
    const RailodVec3 offsets[2] = {{0, 0, 900}, {0, NAN, 0}};
    RailodFrame frames[2];
    int32_t car;
    size_t count;
    float share;
    OK(railod_ladder_create(&settings, NULL, NULL, 0, &ladder));
    OK(railod_fleet_create(&fleet));
    FAILS(NULL_POINTER, "is null", railod_fleet_add(fleet, ladder, NULL));
    OK(railod_fleet_add(fleet, ladder, &car));
    REQUIRE(car == 0);
    OK(railod_fleet_add(fleet, ladder, &car));
    FAILS(INVALID_ARGUMENT, "1 offsets were given for 2 cars", railod_fleet_update(fleet, offsets, 1, 1, -1, 0, frames, 2, &count));
    FAILS(INVALID_ARGUMENT, "no car 2", railod_fleet_update(fleet, offsets, 2, 1, 2, 0, frames, 2, &count));
    FAILS(NULL_POINTER, "is null", railod_fleet_update(fleet, offsets, 2, 1, -1, 0, NULL, 2, &count));
    FAILS(SHORT_BUFFER, "room for 2", railod_fleet_update(fleet, offsets, 2, 1, -1, 0, frames, 1, &count));
    REQUIRE(count == 2);
    OK(railod_fleet_update(fleet, offsets, 2, NAN, -1, NAN, frames, 2, &count));
    REQUIRE(count == 2 && frames[0].first_sight && frames[0].level == 3);
    OK(railod_ladder_light_share(ladder, frames, true, &share));
    REQUIRE(share == 0);
    frames[0].level = 4;
    FAILS(INVALID_ARGUMENT, "no level 4", railod_ladder_light_share(ladder, frames, true, &share));
    FAILS(INVALID_ARGUMENT, "no car -1", railod_fleet_remove(fleet, -1));
    OK(railod_fleet_remove(fleet, 1));
    OK(railod_fleet_update(fleet, offsets, 1, 1, -1, 0, frames, 1, &count));
    REQUIRE(count == 0);
    OK(railod_fleet_reset(fleet, 0, ladder));
    OK(railod_fleet_update(fleet, offsets, 1, 1, 0, 0, frames, 1, &count));
    REQUIRE(count == 1 && frames[0].level == 0);
    OK(railod_destroy(fleet));
    OK(railod_destroy(ladder));
}

static void texts(void) {
    const char file[] = "[Default]\nKeepBogie = true\n[quality]\nlevelOfDetail = balance\n";
    char text[256] = "untouched";
    RailodLodCfg *cfg;
    RailodVariable *variable;
    RailodSettings other;
    size_t count;
    OK(railod_lod_cfg_create((const uint8_t *)file, strlen(file), &cfg));
    FAILS(SHORT_BUFFER, "room for", railod_lod_cfg_messages(cfg, text, 4, &count));
    REQUIRE(!strcmp(text, "untouched"));
    OK(railod_lod_cfg_messages(cfg, text, count, &count));
    REQUIRE(strstr(text, "KeepBogies") && strlen(text) + 1 == count);
    OK(railod_options_messages((const uint8_t *)file, strlen(file), text, sizeof text, &count));
    REQUIRE(strstr(text, "`balanced`"));
    FAILS(INVALID_ARGUMENT, "no level 0", railod_lod_cfg_model(cfg, 0, 0, text, sizeof text, &count));
    OK(railod_destroy(cfg));
    FAILS(INVALID_ARGUMENT, "impossible count", railod_lod_cfg_create((const uint8_t *)file, SIZE_MAX, &cfg));
    FAILS(INVALID_ARGUMENT, "7 is not a RailodPreset", railod_settings_of((RailodPreset)7, &other));
    FAILS(NULL_POINTER, "string is null", railod_variable_create(NULL, &variable));
    FAILS(INVALID_ARGUMENT, "not UTF-8", railod_variable_create("\xff", &variable));
    FAILS(INVALID_ARGUMENT, "sped", railod_variable_create("sped", &variable));
}

static void caps(void) {
    RailodSettings low;
    RailodVisibility capped;
    uint32_t halvings;
    float bias;
    OK(railod_settings_of(RAILOD_PRESET_LOW_END, &low));
    OK(railod_settings_visibility(&low, (RailodVisibility){1400, 100, 1400}, &capped));
    OK(railod_settings_halvings(&low, 8192, 16, &halvings));
    OK(railod_settings_mip_bias(&low, 45, &bias));
    REQUIRE(capped.distance == 700 && capped.fog_start == 50 && capped.fog_end == 700 && halvings == 2 && bias == 1);
    REQUIRE(railod_linear_to_srgb((RailodVec3){0, railod_srgb_to_linear((RailodSrgb){0, 99, 0, 0}).y, 0}).green == 99);
}

// A box in centimetres, with Z up, as a right-handed modeller has it.
static void meshes(void) {
    float corners[8][3];
    uint16_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    for (int i = 0; i < 8; i++) corners[i][0] = i & 1 ? 150 : -150, corners[i][1] = i & 2 ? 1000 : -1000, corners[i][2] = i & 4 ? 380 : 100;
    RailodSurface surface = {.positions = {*corners, 0}, .vertex_count = 7, .short_indices = indices, .index_count = 36, .material = {.color = {1, 0, 0, 1}}};
    RailodPart part = {.path = "Body", .surfaces = &surface, .surface_count = 1};
    RailodConvention blender = {RAILOD_AXIS_Z, RAILOD_AXIS_NEG_Z, 0.01f, true, true};
    RailodSorting *sorting;
    FAILS(INVALID_ARGUMENT, "forward lies along up", railod_sorting_create(&part, 1, &blender, &sorting));
    blender.forward = RAILOD_AXIS_Y;
    FAILS(INVALID_ARGUMENT, "part 0 (Body): index 7 is past", railod_sorting_create(&part, 1, &blender, &sorting));
    surface.vertex_count = 8;
    OK(railod_sorting_create(&part, 1, &blender, &sorting));

    char text[256];
    size_t count;
    RailodVec3 centre;
    OK(railod_sorting_messages(sorting, text, sizeof text, &count));
    REQUIRE(count == 1);
    OK(railod_sorting_reasons(sorting, &settings, text, sizeof text, &count));
    REQUIRE(!strcmp(text, "body: the car's only part\n"));
    OK(railod_sorting_centre(sorting, &centre));
    REQUIRE(centre.z > 235 && centre.z < 245);

    RailodMesh *mesh;
    RailodTextured materials[4];
    RailodGroup groups[4];
    RailodTexture *texture;
    RailodSize size;
    OK(railod_sorting_stand_in(sorting, RAILOD_STAND_IN_FAR_MODEL, &mesh));
    OK(railod_mesh_materials(mesh, materials, 4, &count));
    OK(railod_mesh_groups(mesh, groups, 4, &count));
    FAILS(INVALID_ARGUMENT, "no texture 0", railod_mesh_texture(mesh, 0, &texture));
    OK(railod_mesh_texture(mesh, materials[0].day, &texture));
    OK(railod_texture_size(texture, &size));
    REQUIRE(groups[0].index_count >= 36 && size.width > 1 && size.width <= 1024);
    OK(railod_destroy(mesh));
    OK(railod_destroy(sorting));
    OK(railod_destroy(texture));

    surface.texture = texture;
    FAILS(STALE_HANDLE, "RailodTexture was destroyed", railod_sorting_create(&part, 1, &blender, &sorting));
    FAILS(INVALID_ARGUMENT, "not an image of 2 x 2", railod_texture_create((RailodSize){2, 2}, (uint8_t *)text, 12, &texture));
    OK(railod_sorting_create(NULL, 0, NULL, &sorting));
    OK(railod_sorting_stand_in(sorting, RAILOD_STAND_IN_BOX, &mesh));
    OK(railod_mesh_indices(mesh, NULL, 0, &count));
    REQUIRE(count == 0);
    OK(railod_destroy(mesh));
    OK(railod_destroy(sorting));
}

static RailodLight downlight(void) {
    RailodLight light = {.kind = RAILOD_LIGHT_KIND_SPOT, .position = {0, 6, 20}, .radius = 40, .inner_angle = 0.3f, .outer_angle = 0.7f};
    light.orientation = railod_light_aim(0, 3.14159265f, 0);
    light.color = railod_light_color(3700);
    OK(railod_light_lumens(RAILOD_SOURCE_LED, 50, &light.lumens));
    return light;
}

static void lights(void) {
    RailodLight light = downlight();
    RailodFrustum frustum = {.vertical_fov = 45, .aspect = 1, .distance = 100};
    const RailodBudget budget = {0};
    RailodSelector *selector;
    RailodClusters clusters;
    RailodChosen chosen;
    uint32_t state = UINT32_MAX;
    size_t count;
    float brightness;
    OK(railod_light_brightness(&light, (RailodVec3){0, 0, 20}, &brightness));
    REQUIRE(brightness > 0.476f && brightness < 0.478f);
    OK(railod_selector_create(&selector));
    FAILS(INVALID_ARGUMENT, "no lights have been chosen", railod_selector_cluster(selector, 2, 2, 2, 4, NULL, 0, NULL, 0, &clusters));
    FAILS(INVALID_ARGUMENT, "45 radians", railod_selector_choose(selector, &budget, &frustum, 0, &light, &state, 1, &chosen, 1, &count));
    frustum.vertical_fov = 1;
    FAILS(SHORT_BUFFER, "room for 1", railod_selector_choose(selector, &budget, &frustum, 0, &light, &state, 1, NULL, 0, &count));
    OK(railod_selector_choose(selector, &budget, &frustum, 0, &light, &state, 1, &chosen, 1, &count));
    FAILS(SHORT_BUFFER, "9 offsets", railod_selector_cluster(selector, 2, 2, 2, 4, NULL, 0, NULL, 0, &clusters));
    REQUIRE(count == 1 && clusters.offset_count == 9 && clusters.index_count > 0);
    light.radius = -1;
    FAILS(INVALID_ARGUMENT, "radius", railod_light_check(&light));
    OK(railod_destroy(selector));
}

// A callback that calls back into the depot that is waiting for it.
static bool meddle(void *depot, const char *path, RailodSink *sink) {
    (void)path, (void)sink;
    FAILS(BUSY, "in use by another call", railod_depot_release_unused(*(RailodDepot **)depot));
    return false;
}

static void callbacks(void) {
    RailodDepot *depot;
    RailodLoadedTrain *train;
    RailodFiles files = {&depot, meddle, NULL, NULL};
    FAILS(NULL_POINTER, "`list` is null", railod_depot_create(&settings, &files, &depot));
    files.list = meddle;
    OK(railod_depot_create(&settings, &files, &depot));
    FAILS(BAD_FILE, "absent.b3d", railod_depot_train(depot, "absent.b3d", &train));
    OK(railod_depot_release_unused(depot));
    OK(railod_destroy(depot));
}

static const char *sample(const char *samples, const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", samples, name);
    return path;
}

static RailodSummary frame(RailodWorld *world, RailodViewId view) {
    RailodSummary summary;
    OK(railod_world_update(world, 0.1f));
    OK(railod_world_draw(world, view, &summary));
    return summary;
}

static void worlds(const char *samples) {
    const RailodViewId view = {0};
    const RailodPlacement ahead = {.origin = {0, 0, 200}}, lost = {.origin = {NAN, 0, 0}};
    RailodCamera camera = {.placement = {.origin = {0, 2, 0}}, .vertical_fov = 1};
    RailodDepot *depot;
    RailodWorld *world;
    RailodSummary summary;
    size_t count;
    OK(railod_depot_create(&settings, NULL, &depot));
    OK(railod_world_create(&settings, &world));
    FAILS(INVALID_ARGUMENT, "needs a camera", railod_world_draw(world, view, &summary));
    FAILS(INVALID_ARGUMENT, "no pixels", railod_world_look(world, view, &camera));
    camera.size = (RailodSize){640, 480};
    OK(railod_world_look(world, view, &camera));

    RailodProp *prop;
    RailodObjectId object;
    OK(railod_depot_prop(depot, sample(samples, "scenery/house.b3d"), &prop));
    FAILS(INVALID_ARGUMENT, "not finite", railod_world_add_object(world, prop, &lost, false, &object));
    OK(railod_world_add_object(world, prop, &ahead, false, &object));
    REQUIRE(frame(world, view).objects == 1);
    OK(railod_world_move_object(world, object, &(RailodPlacement){.origin = {0, 0, -200}}));
    REQUIRE(frame(world, view).objects == 0);
    RailodUpload uploads[64];
    FAILS(SHORT_BUFFER, "room for", railod_world_uploads(world, uploads, 1, &count));
    OK(railod_world_uploads(world, NULL, 0, &count));
    OK(railod_world_uploads(world, uploads, count, &count));
    OK(railod_world_remove_object(world, object));
    FAILS(STALE_HANDLE, "was removed", railod_world_remove_object(world, object));
    OK(railod_world_uploads(world, uploads, COUNT(uploads), &count));
    REQUIRE(count > 0 && uploads[0].kind == RAILOD_UPLOAD_KIND_FREE_SHAPE);
    RailodMesh *mesh;
    FAILS(STALE_HANDLE, "no such shape", railod_world_shape(world, uploads[0].id, &mesh));

    RailodLight light = downlight();
    RailodLightId lamps[2];
    for (int i = 0; i < 2; i++) OK(railod_world_add_light(world, (RailodPosition){0, 0, i}, &light, &lamps[i]));
    OK(railod_world_set_budget(world, &(RailodBudget){.slots = 1}));
    OK(railod_world_set_surroundings(world, &(RailodSurroundings){.visibility = {.distance = 900}, .is_night = true}));
    summary = frame(world, view);
    OK(railod_list_beams(world, view, NULL, 0, &count));
    REQUIRE(count == 1 && summary.is_night && summary.visibility.distance == 900);
    OK(railod_list_cluster_indices(world, view, NULL, 0, &count));
    REQUIRE(count > 0 && count == summary.clusters.index_count);
    light.is_off = true;
    OK(railod_world_change_light(world, lamps[0], (RailodPosition){0, 0, 0}, &light));
    OK(railod_world_remove_light(world, lamps[1]));
    frame(world, view);
    RailodPreparedLight dark;
    OK(railod_list_lights(world, view, &dark, 1, &count));
    REQUIRE(count == 1 && dark.peak == 0);
    OK(railod_world_remove_light(world, lamps[0]));
    frame(world, view);
    OK(railod_list_cluster_offsets(world, view, NULL, 0, &count));
    REQUIRE(count == 0);

    RailodLoadedTrain *loaded;
    RailodTrainId train, rear;
    RailodFrame level;
    OK(railod_depot_train(depot, sample(samples, "train"), &loaded));
    OK(railod_world_add_train(world, loaded, &ahead, &train));
    FAILS(INVALID_ARGUMENT, "no car 5", railod_world_turn(world, train, 5));
    FAILS(INVALID_ARGUMENT, "no route", railod_world_put_on_line(world, train, 0, 0, false));
    OK(railod_world_uncouple(world, train, 3, &rear));
    OK(railod_world_couple(world, train, rear));
    FAILS(STALE_HANDLE, "coupled behind", railod_world_place(world, rear, &ahead));
    OK(railod_world_pose(world, train, 4, &(RailodCarPose){.body = {.origin = {0, 0, 400}}}));
    OK(railod_world_occupy(world, train, 0));
    OK(railod_world_cut(world, view));
    REQUIRE(frame(world, view).cars == 5);
    OK(railod_world_level(world, view, train, 0, &level));
    REQUIRE(level.level == 0);
    OK(railod_world_level(world, view, train, 4, &level));
    REQUIRE(level.level == 2);
    OK(railod_world_set_settings(world, &(RailodSettings){0}));
    frame(world, view);
    OK(railod_world_level(world, view, train, 4, &level));
    REQUIRE(level.level == 0);

    RailodViewId shadow;
    OK(railod_world_add_view(world, &(RailodViewOptions){.margin = INFINITY, .borrows_levels = true, .is_shadow = true}, &shadow));
    OK(railod_world_look(world, shadow, &(RailodCamera){.pixels_per_metre = 4, .size = {64, 64}}));
    REQUIRE(frame(world, shadow).cars == 5);
    OK(railod_world_remove_view(world, shadow));
    FAILS(STALE_HANDLE, "view was removed", railod_world_cut(world, shadow));
    FAILS(INVALID_ARGUMENT, "main view", railod_world_remove_view(world, view));

    RailodRoute *route;
    OK(railod_depot_route(depot, sample(samples, "Railway/Route/alder-bay.csv"), &route));
    OK(railod_world_set_route(world, route));
    OK(railod_world_set_track_position(world, view, 0));
    OK(railod_world_put_on_line(world, train, 150, 0, false));
    REQUIRE(frame(world, view).objects > 0);
    OK(railod_list_backdrop(world, view, NULL, 0, &count));
    REQUIRE(count > 0);
    OK(railod_world_remove_train(world, train));
    OK(railod_world_set_route(world, NULL));
    summary = frame(world, view);
    REQUIRE(summary.cars == 0 && summary.objects == 0);

    void *const made[] = {depot, prop, loaded, route, world};
    for (size_t i = 0; i < COUNT(made); i++) OK(railod_destroy(made[i]));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    OK(railod_settings_of(RAILOD_PRESET_BALANCED, &settings));
    handles();
    fleets();
    texts();
    caps();
    meshes();
    lights();
    callbacks();
    worlds(argv[1]);
    return 0;
}
