// Calls every function of the C interface, and prints the mean nanoseconds of each. `scripts/bench-calls` runs it.
//
// Usage: calls COUNT TRAIN ROUTE PROP MESH_FILE, where COUNT is how many cars, objects and lights there are.
#define _POSIX_C_SOURCE 199309L
#include <string.h>
#include <time.h>

#include "check.h"
#include "mesh_file.h"

#define FOV 0.8f
#define DT (1.0f / 60)
#define FRAMES 100
// Items of room in `room`, each as large as any.
#define ROOM 2000000

static struct {
    const char *name;
    double nanoseconds;
    long calls;
} tallies[256];

static void *room;
static size_t count;
static int many;
static RailodSettings settings;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static void tally(const char *name, double nanoseconds) {
    size_t at = 0;
    while (tallies[at].name && strcmp(tallies[at].name, name)) at++;
    tallies[at].name = name, tallies[at].nanoseconds += nanoseconds, tallies[at].calls++;
}

#define TIMED(name, statement) \
    do { double start = now(); statement; tally(name, now() - start); } while (0)
// For the functions that give a status, a list, or neither.
#define CALL(name, ...) TIMED(#name, OK(railod_##name(__VA_ARGS__)))
#define LIST(name, ...) CALL(name, __VA_ARGS__, room, ROOM, &count)
#define PLAIN(name, ...) TIMED(#name, railod_##name(__VA_ARGS__))
#define EACH(index, end) for (int index = 0; index < (end); index++)

// Spreads things over the view, from 30 m to 1,500 m.
static RailodVec3 offset(int number) {
    float depth = 30 + 1470.0f * number / many;
    return (RailodVec3){(number * 618 % 1000 / 1000.0f - 0.5f) * depth, 0, depth};
}

static RailodPlacement placement(int number) {
    return (RailodPlacement){.origin = {offset(number).x, 0, offset(number).z}};
}

static RailodLight lamp(RailodVec3 position) {
    return (RailodLight){.position = position, .radius = 15, .lumens = 4000, .color = {1, 1, 1}};
}

static void small_things(void) {
    const char options[] = "[quality]\nlevelOfDetail = balanced\n";
    const RailodLight light = lamp(offset(0));
    RailodPreset preset;
    EACH(frame, FRAMES) {
        PLAIN(version, );
        PLAIN(last_error, );
        PLAIN(srgb_to_linear, (RailodSrgb){0});
        PLAIN(linear_to_srgb, light.color);
        PLAIN(light_aim, 1, 1, 1);
        PLAIN(light_color, 2800);
        CALL(light_lumens, RAILOD_SOURCE_LED, 10, room);
        CALL(light_check, &light);
        CALL(light_brightness, &light, offset(0), room);
        CALL(options_preset, (const uint8_t *)options, strlen(options), &preset);
        LIST(options_messages, (const uint8_t *)options, strlen(options));
        CALL(settings_of, preset, &settings);
        CALL(settings_visibility, &settings, (RailodVisibility){.distance = 600}, room);
        CALL(settings_mip_bias, &settings, 100, room);
        CALL(settings_halvings, &settings, 4096, 4096, room);
    }
}

static RailodLodCfg *read_lod_cfg(void) {
    char *text = room, *end = text + sprintf(text, "[Default]\nLevel = 400, far.b3d\n[Parts]\n");
    EACH(pattern, many / 10) end += sprintf(end, "Interior = **/seat%d_*.csv\n", pattern);
    RailodLodCfg *cfg;
    CALL(lod_cfg_create, (const uint8_t *)text, end - text, &cfg);
    LIST(lod_cfg_messages, cfg);
    LIST(lod_cfg_model, cfg, 0, 0);
    return cfg;
}

static void read_mesh(RailodMesh *mesh) {
    LIST(mesh_vertices, mesh);
    LIST(mesh_indices, mesh);
    LIST(mesh_groups, mesh);
    LIST(mesh_materials, mesh);
    RailodTexture *texture;
    for (RailodTextured *material = room; material < (RailodTextured *)room + count; material++) {
        if (!material->day) continue;
        CALL(mesh_texture, mesh, material->day, &texture);
        CALL(destroy, texture);
    }
    CALL(destroy, mesh);
}

static void sort(RailodLodCfg *cfg, const char *path) {
    MeshFile file = mesh_file_read(path);
    RailodSorting *sorting;
    RailodMesh *mesh;
    EACH(part, (int)file.part_count) CALL(lod_cfg_listed, cfg, &file.parts[part].path, 1, &file.parts[part].listed);
    CALL(sorting_create, file.parts, file.part_count, NULL, &sorting);
    LIST(sorting_tags, sorting, &settings);
    LIST(sorting_reasons, sorting, &settings);
    LIST(sorting_messages, sorting);
    CALL(sorting_centre, sorting, room);
    CALL(sorting_stand_in, sorting, RAILOD_STAND_IN_FAR_MODEL, &mesh);
    read_mesh(mesh);

    const RailodSize size = {256, many / 10 + 1};
    RailodTexture *texture;
    CALL(texture_create, size, room, 4 * size.width * size.height, &texture);
    CALL(texture_size, texture, room);
    CALL(texture_bytes, texture, room, 4 * size.width * size.height, &count);
}

static void run_fleet(RailodLodCfg *cfg) {
    const RailodTag tag = {0};
    RailodSwitches switches;
    RailodLadder *ladder;
    RailodFleet *fleet;
    RailodVec3 *offsets = calloc(many, sizeof *offsets);
    CALL(lod_cfg_switches, cfg, 0, &switches);
    LIST(lod_cfg_levels, cfg, 0);
    CALL(ladder_create, &settings, &switches, room, count, &ladder);
    LIST(ladder_rungs, ladder);
    CALL(fleet_create, &fleet);
    EACH(car, many) CALL(fleet_add, fleet, ladder, room);
    EACH(car, many) CALL(fleet_reset, fleet, car, ladder);
    EACH(step, FRAMES) {
        EACH(car, many) offsets[car] = offset(car), offsets[car].z += step / 2.0f;
        LIST(fleet_update, fleet, offsets, many, FOV, -1, DT);
        LIST(fleet_frames, fleet);
        const RailodFrame frame = *(RailodFrame *)room;
        CALL(ladder_draws, ladder, frame.level, tag, room);
        CALL(ladder_dither, ladder, &frame, tag, room);
        CALL(ladder_light_share, ladder, &frame, true, room);
    }
    EACH(car, many) CALL(fleet_remove, fleet, 0);
}

static void hide_scenery_and_choose_lights(void) {
    const RailodSceneryView view = {.vertical_fov = FOV, .height = 720};
    const RailodBudget budget = {0};
    const RailodFrustum frustum = {.vertical_fov = FOV, .aspect = 1.8f, .distance = 2000};
    RailodSceneryObject *objects = calloc(many, sizeof *objects);
    RailodLight *lights = calloc(many, sizeof *lights);
    uint32_t *states = calloc(2 * many, sizeof *states), offsets[16 * 9 * 24 + 1];
    RailodSelector *selector;
    RailodClusters clusters;
    EACH(at, many) objects[at] = (RailodSceneryObject){.offset = offset(at), .radius = 1}, lights[at] = lamp(offset(at));
    CALL(selector_create, &selector);
    EACH(step, FRAMES) {
        LIST(scenery_update, &settings, &view, DT, objects, states, many);
        LIST(selector_choose, selector, &budget, &frustum, DT, lights, states + many, many);
        LIST(selector_lights, selector);
        CALL(selector_cluster, selector, 16, 9, 24, 4, offsets, COUNT(offsets), room, ROOM, &clusters);
    }
}

static void upload(RailodWorld *world) {
    static RailodUpload due[10000];
    size_t uploads;
    RailodMesh *mesh;
    RailodTexture *texture;
    CALL(world_uploads, world, due, COUNT(due), &uploads);
    EACH(at, (int)uploads) {
        if (due[at].kind == RAILOD_UPLOAD_KIND_UPLOAD_SHAPE) {
            CALL(world_shape, world, due[at].id, &mesh);
            read_mesh(mesh);
        } else if (due[at].kind == RAILOD_UPLOAD_KIND_UPLOAD_TEXTURE) {
            CALL(world_texture, world, due[at].id, &texture);
            CALL(destroy, texture);
        }
    }
}

static void draw_frames(RailodWorld *world) {
    const RailodViewId view = {0};
    EACH(step, FRAMES) {
        const RailodCamera camera = {.placement.origin = {0, 6, step / 2.0}, .vertical_fov = FOV, .size = {1280, 720}};
        CALL(world_look, world, view, &camera);
        CALL(world_update, world, DT);
        upload(world);
        CALL(world_draw, world, view, room);
        LIST(world_changes, world, view);
        LIST(list_batches, world, view);
        LIST(list_backdrop, world, view);
        LIST(list_panes, world, view);
        LIST(list_instances, world, view);
        LIST(list_poses, world, view);
        LIST(list_sprites, world, view);
        LIST(list_lights, world, view);
        LIST(list_beams, world, view);
        LIST(list_cluster_offsets, world, view);
        LIST(list_cluster_indices, world, view);
    }
}

static void run_trains(RailodWorld *world, RailodTrainId *trains, int train_count) {
    RailodVariable *speed;
    RailodTrainId rear;
    CALL(variable_create, "speed", &speed);
    EACH(at, train_count) {
        const RailodCarPose pose = {.body = placement(at)};
        CALL(world_set, world, trains[at], speed, 20);
        CALL(world_occupy, world, trains[at], 0);
        CALL(world_level, world, (RailodViewId){0}, trains[at], 0, room);
        CALL(world_pose, world, trains[at], 0, &pose);
        CALL(world_place, world, trains[at], &pose.body);
        CALL(world_turn, world, trains[at], 0);
        CALL(world_uncouple, world, trains[at], 1, &rear);
        CALL(world_couple, world, trains[at], rear);
    }
}

static void run_world(RailodLoadedTrain *train, RailodProp *prop, RailodRoute *route) {
    const RailodLight light = lamp((RailodVec3){0});
    RailodObjectId *objects = calloc(many, sizeof *objects);
    RailodLightId *lights = calloc(many, sizeof *lights);
    RailodTrainId *trains = calloc(many, sizeof *trains);
    RailodWorld *world;
    RailodViewId mirror;
    int32_t cars;
    CALL(loaded_train_cars, train, &cars);
    CALL(world_create, &settings, &world);
    CALL(world_set_budget, world, &(RailodBudget){0});
    CALL(world_set_surroundings, world, &(RailodSurroundings){.visibility.distance = 2000});
    EACH(at, many) {
        const RailodPlacement place = placement(at);
        CALL(world_add_object, world, prop, &place, false, &objects[at]);
        CALL(world_move_object, world, objects[at], &place);
        CALL(world_add_light, world, place.origin, &light, &lights[at]);
        CALL(world_change_light, world, lights[at], place.origin, &light);
        if (at % cars == 0) CALL(world_add_train, world, train, &place, &trains[at / cars]);
    }
    const int train_count = (many + cars - 1) / cars;
    draw_frames(world);
    run_trains(world, trains, train_count);
    CALL(world_add_view, world, &(RailodViewOptions){0}, &mirror);
    CALL(world_cut, world, mirror);
    CALL(world_remove_view, world, mirror);
    CALL(settings_of, RAILOD_PRESET_LOW_END, &settings);
    CALL(world_set_settings, world, &settings);
    CALL(world_set_route, world, route);
    CALL(world_set_track_position, world, (RailodViewId){0}, 100);
    EACH(at, train_count) CALL(world_put_on_line, world, trains[at], 200, 0, false);
    EACH(at, train_count) CALL(world_remove_train, world, trains[at]);
    EACH(at, many) CALL(world_remove_object, world, objects[at]);
    EACH(at, many) CALL(world_remove_light, world, lights[at]);
}

static bool read_through(void *user, const char *path, RailodSink *sink) {
    size_t length;
    uint8_t *bytes = read_file(path, &length);
    const bool is_there = bytes;
    if (is_there) CALL(sink_write, sink, bytes, length);
    free(bytes);
    return (void)user, is_there;
}

static bool list_nothing(void *user, const char *path, RailodSink *sink) { return (void)user, (void)path, (void)sink, false; }

int main(int argc, char **argv) {
    REQUIRE(argc == 6 && (many = atoi(argv[1])) > 0);
    room = memset(malloc(ROOM * sizeof(RailodPreparedLight)), 1, ROOM * sizeof(RailodPreparedLight));
    small_things();
    RailodLodCfg *cfg = read_lod_cfg();
    sort(cfg, argv[5]);
    run_fleet(cfg);
    hide_scenery_and_choose_lights();

    RailodDepot *depot, *mounted;
    RailodLoadedTrain *train;
    RailodProp *prop;
    RailodRoute *route;
    CALL(depot_create, &settings, &(RailodFiles){.read = read_through, .list = list_nothing}, &mounted);
    OK(railod_depot_prop(mounted, argv[4], &prop));
    CALL(depot_create, &settings, NULL, &depot);
    CALL(depot_train, depot, argv[2], &train);
    CALL(depot_route, depot, argv[3], &route);
    CALL(depot_prop, depot, argv[4], &prop);
    LIST(depot_messages, depot);
    CALL(depot_release_unused, depot);
    run_world(train, prop, route);

    for (size_t at = 0; tallies[at].name; at++) printf("%s %.0f\n", tallies[at].name, tallies[at].nanoseconds / tallies[at].calls);
    return 0;
}
