// railod: level of detail and lighting for train simulators. MIT or Apache-2.0.
// Written by capi/generate. Do not edit.
//
// Errors     A function that can fail returns a RailodStatus, and railod_last_error says why. A
//            call that is refused changes nothing. No panic or exception ever leaves railod.
// Handles    You own each handle that a function writes to its `result`, which is null on failure.
//            End it with railod_destroy, in any order: nothing needs another handle to stay alive.
//            A handle is a number and no address, so one that was destroyed only gives an error.
// Input      Arrays, structs and strings stay yours, and are read only during the call. Strings
//            are UTF-8. A pointer may be null only where its comment says so, or its count is 0.
//            A count must be true, and what railod writes may overlap no other argument.
// Lists      `items, capacity, count` copies a list into your array, and writes its length to
//            `count`. If it does not fit, nothing is copied and the status is SHORT_BUFFER. Pass
//            null and 0 only to learn the length. `text` works so too, and counts its final zero.
// Threads    Any function may be called from any thread. Calls that only read a handle may overlap,
//            and some handles never change. A call that changes one may overlap no other on that
//            handle: one of the two gets BUSY, and neither waits. Loading and sorting use a pool of
//            railod's own threads, so do not unload the library once it has been used.
// Units      Metres, seconds, radians and lumens. Colours are linear. Axes are left-handed: +X right,
//            +Y up and +Z forward, and fronts are clockwise. A fleet and scenery take any axes, and
//            a sorting takes yours.

#ifndef RAILOD_H
#define RAILOD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header: major * 10000 + minor * 100 + patch.
#define RAILOD_VERSION 100

// How a call ended.
typedef enum {
  // It did what was asked.
  RAILOD_STATUS_OK,
  // A pointer or a handle is null, and may not be.
  RAILOD_STATUS_NULL_POINTER,
  // A handle was destroyed or is of another kind, or an id's thing was removed.
  RAILOD_STATUS_STALE_HANDLE,
  // An array is too short. The call's count says how long it must be.
  RAILOD_STATUS_SHORT_BUFFER,
  // A number, a name or a mesh is wrong.
  RAILOD_STATUS_INVALID_ARGUMENT,
  // A file cannot be loaded.
  RAILOD_STATUS_BAD_FILE,
  // Another call is using the handle.
  RAILOD_STATUS_BUSY,
  // A fault in railod. A handle that the call was changing can now only be destroyed.
  RAILOD_STATUS_INTERNAL,
} RailodStatus;

// The player's choice of how much detail to give up.
typedef enum {
  RAILOD_PRESET_OFF,
  RAILOD_PRESET_BALANCED,
  RAILOD_PRESET_PERFORMANCE,
  RAILOD_PRESET_LOW_END,
} RailodPreset;

// What an author's own level draws. Where its model does not load, say the stand-in.
typedef enum {
  RAILOD_CONTENT_MODEL,
  RAILOD_CONTENT_STAND_IN,
  RAILOD_CONTENT_NONE,
} RailodContent;

// The list in `[Parts]` that names a part.
typedef enum {
  RAILOD_LISTED_NONE,
  RAILOD_LISTED_LAMP,
  RAILOD_LISTED_KEEP,
  RAILOD_LISTED_INTERIOR,
  RAILOD_LISTED_SMALL,
} RailodListed;

// What a level draws.
typedef enum {
  RAILOD_LEVEL_KIND_FULL,
  RAILOD_LEVEL_KIND_TIER1,
  RAILOD_LEVEL_KIND_TIER2,
  RAILOD_LEVEL_KIND_STAND_IN,
  RAILOD_LEVEL_KIND_MODEL,
  RAILOD_LEVEL_KIND_NONE,
} RailodLevelKind;

// Which of a car's models a mesh belongs to.
typedef enum {
  // Its own model, sorted into layers.
  RAILOD_PIECE_EXTERIOR,
  // Its own model, not sorted.
  RAILOD_PIECE_UNSORTED,
  RAILOD_PIECE_BOGIE,
  RAILOD_PIECE_COUPLER,
  // The box behind the windows.
  RAILOD_PIECE_DARK_BOX,
  RAILOD_PIECE_STAND_IN,
  // An author's own level.
  RAILOD_PIECE_MODEL,
} RailodPiece;

// Parts that disappear together.
typedef enum {
  // Left out from tier 1.
  RAILOD_LAYER_FINE,
  // Left out from tier 2.
  RAILOD_LAYER_MEDIUM,
  // Stays until something replaces the car.
  RAILOD_LAYER_BODY,
  // Stays with the stand-in.
  RAILOD_LAYER_LAMP,
} RailodLayer;

// How triangles are blended.
typedef enum {
  RAILOD_BLEND_OPAQUE,
  RAILOD_BLEND_CUT_OUT,
  RAILOD_BLEND_GLASS,
  RAILOD_BLEND_ADDITIVE,
} RailodBlend;

// One of a host's six directions.
typedef enum {
  RAILOD_AXIS_X,
  RAILOD_AXIS_Y,
  RAILOD_AXIS_Z,
  RAILOD_AXIS_NEG_X,
  RAILOD_AXIS_NEG_Y,
  RAILOD_AXIS_NEG_Z,
} RailodAxis;

// What can be drawn in place of some of a car.
typedef enum {
  // At most 100 triangles with vertex colours, for the stand-in's level.
  RAILOD_STAND_IN_BOX,
  // The box behind the windows at tiers 1 and 2. It is empty for a car with no interior.
  RAILOD_STAND_IN_DARK_BOX,
  // At most 300 triangles and a texture, for the stand-in's level. It is far slower to make.
  RAILOD_STAND_IN_FAR_MODEL,
} RailodStandIn;

// A kind of lamp, which fixes how many lumens a watt gives.
typedef enum {
  RAILOD_SOURCE_EDISON,
  RAILOD_SOURCE_FLUORESCENT,
  RAILOD_SOURCE_HALOGEN,
  RAILOD_SOURCE_LED,
  RAILOD_SOURCE_MERCURY_VAPOR,
  RAILOD_SOURCE_METAL_HALIDE,
  RAILOD_SOURCE_SODIUM_HIGH,
  RAILOD_SOURCE_SODIUM_LOW,
} RailodSource;

// The shape of an emitter.
typedef enum {
  RAILOD_LIGHT_KIND_POINT,
  RAILOD_LIGHT_KIND_SPOT,
  RAILOD_LIGHT_KIND_LINE,
  RAILOD_LIGHT_KIND_AREA,
  RAILOD_LIGHT_KIND_CIRCLE,
  RAILOD_LIGHT_KIND_PROJECTED,
} RailodLightKind;

// Which lights win when there are too many.
typedef enum {
  // The nearest to the camera.
  RAILOD_RANKING_NEAREST,
  // Those that add most to the picture. Use it with a handful of slots.
  RAILOD_RANKING_CONTRIBUTION,
} RailodRanking;

// What a renderer must do to keep up with a world.
typedef enum {
  RAILOD_UPLOAD_KIND_FREE_SHAPE,
  RAILOD_UPLOAD_KIND_FREE_TEXTURE,
  RAILOD_UPLOAD_KIND_UPLOAD_TEXTURE,
  RAILOD_UPLOAD_KIND_UPLOAD_SHAPE,
} RailodUploadKind;

// How a sprite dims toward its rim.
typedef enum {
  RAILOD_PROFILE_LAMP,
  RAILOD_PROFILE_GLOW,
  RAILOD_PROFILE_RING,
  RAILOD_PROFILE_DISC,
} RailodProfile;

// Loads files, each once. It may work on one thread while a world draws on another.
typedef struct RailodDepot RailodDepot;

// The levels of many cars, numbered from 0, for one camera.
typedef struct RailodFleet RailodFleet;

// One kind of car's levels, from full detail at 0. It never changes.
typedef struct RailodLadder RailodLadder;

// The cars of one train folder. It never changes.
typedef struct RailodLoadedTrain RailodLoadedTrain;

// A train's `lod.cfg`. It never changes.
typedef struct RailodLodCfg RailodLodCfg;

// Indexed triangles: a stand-in, or one of a world's shapes. It never changes.
typedef struct RailodMesh RailodMesh;

// A scenery model. It never changes.
typedef struct RailodProp RailodProp;

// A CSV or RW route. It never changes.
typedef struct RailodRoute RailodRoute;

// Chooses lights for one camera, and remembers its last choice.
typedef struct RailodSelector RailodSelector;

// Takes a callback's answer. It is railod's, and lasts until the callback returns.
typedef struct RailodSink RailodSink;

// One car's parts, sorted for any settings. It never changes, and holds a copy of their triangles.
typedef struct RailodSorting RailodSorting;

// An image. It never changes.
typedef struct RailodTexture RailodTexture;

// A variable that formulas read, looked up once. It never changes.
typedef struct RailodVariable RailodVariable;

// Everything that a simulator draws. It keeps what it is given, so those handles may be destroyed.
typedef struct RailodWorld RailodWorld;

// A quaternion, or a row of a transform.
typedef struct {
  float x;
  float y;
  float z;
  float w;
} RailodVec4;

// A colour as files and screens hold it.
typedef struct {
  uint8_t red;
  uint8_t green;
  uint8_t blue;
  uint8_t alpha;
} RailodSrgb;

// A point, an offset, a direction or a linear colour.
typedef struct {
  float x;
  float y;
  float z;
} RailodVec3;

// A preset's figures, any of which a host may change. All zeros is level of detail off.
typedef struct {
  // Without this, everything is at full detail and no other field is read.
  bool enabled;
  // Multiplies every distance, to see all the levels on a short stretch of track.
  float test_scale;
  // A car nearer than this is always at full detail.
  float full_detail;
  // Where the interior and the small parts go.
  float tier1;
  // Where couplers, gangways and the next-smallest parts go.
  float tier2;
  // Where the stand-in replaces the car.
  float stand_in;
  // Tier 1 hides a part whose longest edge is under this.
  float small_part_tier1;
  // The same for tier 2.
  float small_part_tier2;
  // Multiplies the distances of an author's own levels.
  float custom_scale;
  // How long a cross-fade lasts. 0 suits a host that cannot dither.
  float fade_time;
  // Scenery is hidden below this radius, in pixels.
  float scenery_min_radius;
  // Scenery nearer than this is never hidden.
  float scenery_never_hidden;
  // Nothing is drawn beyond this. 0 is no cap.
  float draw_distance_cap;
  // The mip bias of far textures.
  float mip_bias;
  // The longest side of an uploaded texture. 0 is no cap.
  uint32_t texture_size_cap;
} RailodSettings;

// An author's choices for one car, named as in `lod.cfg`.
typedef struct {
  bool keep_lights;
  bool keep_bogies;
  bool engine_tiers;
  bool scale_with_preset;
} RailodSwitches;

// An author's own level, before any scaling.
typedef struct {
  // Where it starts.
  float distance;
  // Whether the preset leaves the distance alone.
  bool is_fixed;
  RailodContent content;
} RailodLevel;

// One level of a ladder.
typedef struct {
  RailodLevelKind kind;
  // Where it starts, after scaling.
  float start;
  // Its place among the author's levels, or -1 if it is built in.
  int32_t source;
} RailodRung;

// What a host keeps with each of a car's meshes, to learn when it is drawn.
typedef struct {
  RailodPiece piece;
  RailodLayer layer;
  // For an author's model, its place among their levels.
  int32_t source;
} RailodTag;

// What to do with one car in one frame.
typedef struct {
  // Its number in the fleet, or its place in its train.
  int32_t car;
  // A place in its ladder.
  int32_t level;
  // The level that is fading out, or -1.
  int32_t fading_from;
  // How far the fade has come, from 0 to 1.
  float fade;
  // The level that it left in this very frame, or -1.
  int32_t changed_from;
  // Seconds to advance its animations by, in steps of a frame, if `animate`.
  float elapsed;
  // Whether to run its animations in this frame.
  bool animate;
  // Whether this is its first frame. Run its animations until they settle.
  bool first_sight;
} RailodFrame;

// The pixels to draw: those whose threshold, from 0 to just under 1, is at least `from` and under `to`.
typedef struct {
  float from;
  float to;
} RailodDither;

// How far a route draws, and its linear fog.
typedef struct {
  // Nothing beyond this is drawn. 0 is no limit.
  float distance;
  float fog_start;
  // 0 is no fog.
  float fog_end;
} RailodVisibility;

// The camera that looks at scenery.
typedef struct {
  float vertical_fov;
  // Of the picture, in pixels.
  uint32_t height;
  // The route's own, before any cap.
  RailodVisibility visibility;
} RailodSceneryView;

// A scenery object in one frame.
typedef struct {
  // From the camera to the centre of its bounding sphere.
  RailodVec3 offset;
  float radius;
  // Whether it has emissive, glowing or additive faces.
  bool is_lit;
  bool is_signal;
  bool is_animated;
} RailodSceneryObject;

// Pixels across and down.
typedef struct {
  uint32_t width;
  uint32_t height;
} RailodSize;

// Two numbers.
typedef struct {
  float x;
  float y;
} RailodVec2;

// A corner of a mesh's triangles.
typedef struct {
  RailodVec3 position;
  RailodVec3 normal;
  // (0, 0) is the top left of the texture.
  RailodVec2 uv;
  // Multiplies the material's colour.
  RailodVec3 color;
  // Is added to the material's emission.
  RailodVec3 emissive;
  // The share of all that emission which shows by day too.
  float by_day;
  // A place among the mesh's materials.
  int32_t material;
  // The pose that places it, counted from its instance's first, or -1.
  int32_t joint;
  // With a joint, it is drawn only while that pose is in this state.
  int32_t state;
} RailodVertex;

// A run of a mesh's indices that are always drawn together.
typedef struct {
  uint32_t first_index;
  uint32_t index_count;
  RailodBlend blend;
  RailodLayer layer;
} RailodGroup;

// How a surface looks.
typedef struct {
  // Linear, with alpha in `w`. It multiplies the texture.
  RailodVec4 color;
  // Linear light that falls on the texture whatever the scene's.
  RailodVec3 emissive;
  // A glow has half its opacity at this distance, and less when nearer. 0 is no glow.
  float glow_distance;
  // How steeply a glow fades: 2 or 4.
  uint8_t glow_exponent;
  bool additive;
  bool two_sided;
  // Not shaded by the scene's lights.
  bool unlit;
  // Whether the texture repeats across. Otherwise it clamps.
  bool repeat_u;
  bool repeat_v;
} RailodMaterial;

// A mesh's material, with the ids of its textures. 0 is none.
typedef struct {
  RailodMaterial material;
  uint64_t day;
  uint64_t night;
} RailodTextured;

// Some floats for each vertex.
typedef struct {
  // Starts at the first vertex's.
  const float *numbers;
  // How many floats on the next vertex's start. 0 is straight after.
  size_t stride;
} RailodFloats;

// Triangles of one material, in the car's space.
typedef struct {
  RailodFloats positions;
  // Optional. With them, a wrong winding or handedness is refused.
  RailodFloats normals;
  // Optional. (0, 0) is the top left of the texture.
  RailodFloats uvs;
  size_t vertex_count;
  // Three for each triangle. If null, `short_indices` are read.
  const uint32_t *indices;
  const uint16_t *short_indices;
  size_t index_count;
  // Optional. It tells glass from paint, and gives the stand-in its colours.
  RailodTexture *texture;
  // Optional.
  RailodTexture *night_texture;
  RailodMaterial material;
  // Which of its part's looks it belongs to, from 0.
  uint16_t state;
} RailodSurface;

// A piece of a car that can be left out on its own.
typedef struct {
  // Its file, from the train folder, or a name such as `Coupler_Front`. It may be empty.
  const char *path;
  const RailodSurface *surfaces;
  size_t surface_count;
  // The state that it shows now, or -1.
  int32_t shown;
  // The exterior, a bogie or a coupler.
  RailodPiece piece;
  RailodListed listed;
  // Whether it can leave the place where it stands now.
  bool moves;
} RailodPart;

// How a host's numbers describe a car.
typedef struct {
  RailodAxis up;
  // The way that a car heads.
  RailodAxis forward;
  // Metres in one of the host's units.
  float unit;
  bool is_right_handed;
  // How a triangle's corners run, seen from its front.
  bool is_counter_clockwise;
} RailodConvention;

// One light.
typedef struct {
  RailodLightKind kind;
  // The emitter's centre.
  RailodVec3 position;
  // A quaternion. Unturned, the light shines up.
  RailodVec4 orientation;
  // A line's length or a circle's radius in `x`; an area's or a projected light's two sides.
  RailodVec2 size;
  // How far it reaches from the emitter.
  float radius;
  // Nothing nearer is lit.
  float inner_radius;
  // The half-angle inside which it is whole.
  float inner_angle;
  // The half-angle outside which it gives nothing.
  float outer_angle;
  float lumens;
  // Linear, with its largest channel 1.
  RailodVec3 color;
  // A light that is off takes no place in a selector. In a world it keeps its place, and is dark.
  bool is_off;
} RailodLight;

// How many lights are drawn at once, and which. All zeros is the least budget, nearest first.
typedef struct {
  // The power of the graphics card, from 0 to 1, which sets a count for each kind of light.
  float power;
  // If above 0, all kinds share this many places instead, up to 1,024.
  uint32_t slots;
  RailodRanking ranking;
} RailodBudget;

// What a camera at the origin sees.
typedef struct {
  // A quaternion that turns +Z to the line of sight.
  RailodVec4 orientation;
  float vertical_fov;
  // Width over height.
  float aspect;
  // How far it sees.
  float distance;
} RailodFrustum;

// A light to draw.
typedef struct {
  // Its place among the lights given.
  int32_t index;
  // What to multiply its brightness by, from 0 to 1.
  float fade;
} RailodChosen;

// A light as plain numbers, with which one shader function serves all six shapes.
typedef struct {
  RailodVec3 position;
  float radius;
  RailodVec3 direction;
  float inner_radius;
  RailodVec3 x_axis;
  // The cosine of the outer angle, or -2 for a light that shines all round.
  float cos_outer;
  RailodVec3 z_axis;
  // One over the difference between the cosines of the two angles.
  float cone_scale;
  RailodVec3 color;
  // Its brightness at the emitter, fades included, where 1 is the sun.
  float peak;
  RailodVec2 half_size;
  float disc_radius;
  // The tangent of a projected light's outer angle.
  float spread;
} RailodPreparedLight;

// How a view is cut into clusters. One is numbered `(slice * down + row) * across + column`, with
// rows from the top, and `slice` is `log2(depth) * depth_scale + depth_bias`, clamped.
typedef struct {
  uint32_t across;
  uint32_t down;
  uint32_t slices;
  float depth_scale;
  float depth_bias;
  // How many offsets there are, or must be room for.
  uint32_t offset_count;
  // The same for indices.
  uint32_t index_count;
} RailodClusters;

// A host's own files, such as those of an archive. Paths use forward slashes.
//
// The callbacks run on railod's threads, several at once, until `release` does. They must not throw.
typedef struct {
  // Is passed to each callback.
  void *user;
  // Writes a file's bytes to the sink, in any number of pieces. False if it cannot be read.
  bool (*read)(void *user, const char *path, RailodSink *sink);
  // Writes each name in a folder to the sink, with no zero after it. False if it is no folder.
  bool (*list)(void *user, const char *path, RailodSink *sink);
  // Optional. It is called once, when neither the depot nor anything loaded by it is left.
  void (*release)(void *user);
} RailodFiles;

// What surrounds the trains. A route brings its own light and fog.
typedef struct {
  RailodVisibility visibility;
  // The height of a plain, endless ground, if `has_ground`.
  float ground;
  bool has_ground;
  bool is_night;
} RailodSurroundings;

// A position in a world.
typedef struct {
  double x;
  double y;
  double z;
} RailodPosition;

// Where a model stands in a world.
typedef struct {
  RailodPosition origin;
  // A quaternion. All zeros is no rotation.
  RailodVec4 rotation;
} RailodPlacement;

// Names a scenery object in its world.
typedef struct {
  uint64_t bits;
} RailodObjectId;

// Names a light in its world.
typedef struct {
  uint64_t bits;
} RailodLightId;

// Names a train in its world.
typedef struct {
  uint64_t bits;
} RailodTrainId;

// Where a host's own physics has one car. Each placement heads the way that the train does, with
// its origin at the height of the rails.
typedef struct {
  // At the middle of its length.
  RailodPlacement body;
  RailodPlacement leading_bogie;
  RailodPlacement trailing_bogie;
  // The one behind it.
  RailodPlacement coupler;
  // Without this, the bogies follow the body.
  bool has_bogies;
  // The same for the coupler.
  bool has_coupler;
} RailodCarPose;

// Names a view in its world. All zeros is the main view.
typedef struct {
  uint64_t bits;
} RailodViewId;

// How a view differs from the main one.
typedef struct {
  // The view whose levels and fades it shows, if `borrows_levels`: as a mirror or a shadow does.
  RailodViewId levels_of;
  // It keeps things that lie up to this far outside its picture.
  float margin;
  bool borrows_levels;
  // A shadow map has no ground, lights, sprites or sorted glass.
  bool is_shadow;
} RailodViewOptions;

// A camera. Unturned, it looks along +Z.
typedef struct {
  RailodPlacement placement;
  float vertical_fov;
  // If above 0, the camera is orthographic.
  float pixels_per_metre;
  // Of the picture.
  RailodSize size;
} RailodCamera;

// A car that began to change level.
typedef struct {
  RailodTrainId train;
  int32_t car;
  int32_t from;
  int32_t to;
} RailodChange;

// One thing to free or to upload.
typedef struct {
  // The shape's or the texture's.
  uint64_t id;
  RailodUploadKind kind;
} RailodUpload;

// What one frame has besides its lists. Colours are linear.
typedef struct {
  // Of the cars and objects in view, as their files count them.
  uint64_t triangles;
  uint32_t cars;
  uint32_t objects;
  // The draw distance and fog that the settings leave.
  RailodVisibility visibility;
  // The depth at which to clip, or 0 for none.
  float far_plane;
  // The unit direction toward the sun.
  RailodVec3 to_sun;
  // The sun's light on a surface that faces it.
  RailodVec3 sun;
  // Ambient light on a surface that faces up.
  RailodVec3 above;
  // And on one that faces down.
  RailodVec3 below;
  // The sky's colour at the horizon, which is also the fog's.
  RailodVec3 horizon;
  RailodVec3 zenith;
  // All zeros when there are no lights.
  RailodClusters clusters;
  // Whether materials show their night textures.
  bool is_night;
} RailodSummary;

// One indexed, instanced draw of one group of one shape.
typedef struct {
  uint64_t shape;
  uint32_t group;
  uint32_t first_index;
  uint32_t index_count;
  uint32_t first_instance;
  uint32_t instance_count;
  // How many of its last instances are among the panes too.
  uint32_t in_panes;
  // Whether any instance covers only some of its pixels.
  bool dithered;
} RailodBatch;

// One see-through triangle of one instance.
typedef struct {
  uint64_t shape;
  uint32_t first_index;
  uint32_t instance;
} RailodPane;

// One appearance of a shape.
typedef struct {
  // Relative to the camera.
  RailodVec3 position;
  RailodVec4 rotation;
  // It covers the pixels whose threshold is at least `x` and under `y`.
  RailodVec2 dither;
  // Where its joints start among the poses.
  uint32_t first_pose;
} RailodInstance;

// An animated part's place in its shape: the rows of a 3 x 4 transform, and its state.
typedef struct {
  RailodVec4 row_x;
  RailodVec4 row_y;
  RailodVec4 row_z;
  // Is added to its texture coordinates.
  RailodVec2 uv_shift;
  // The state that shows, or -1.
  int32_t state;
  // The share of its instance's dither range, from the top, that it leaves out.
  float faded;
} RailodPose;

// A spot of light to add over the picture, whose coordinates run from -1 to 1, with y up.
typedef struct {
  RailodVec2 centre;
  RailodVec2 half_size;
  // Where its light is on the screen.
  RailodVec2 source;
  // Anything at `source` that is nearer than this hides it.
  float depth;
  RailodVec3 color;
  RailodProfile profile;
} RailodSprite;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `RAILOD_VERSION` that the library was built with. Until 1.0, major and minor must match yours.
uint32_t railod_version(void);

// Why this thread's last failed call failed. It is never null, and is good until another fails.
const char *railod_last_error(void);

// Ends a handle of any kind. Null is allowed, and does nothing.
RailodStatus railod_destroy(void *handle);

// The linear colour, with alpha in `w`.
RailodVec4 railod_srgb_to_linear(RailodSrgb color);

// The solid sRGB colour.
RailodSrgb railod_linear_to_srgb(RailodVec3 color);

// A preset's figures.
RailodStatus railod_settings_of(RailodPreset preset, RailodSettings *result);

// The preset that the bytes of an `options.cfg` name, or off.
RailodStatus railod_options_preset(const uint8_t *bytes, size_t length, RailodPreset *result);

// What is wrong with that setting, a line each.
RailodStatus railod_options_messages(const uint8_t *bytes,
                                     size_t length,
                                     char *text,
                                     size_t capacity,
                                     size_t *count);

// Reads the bytes of a `lod.cfg`. A fault in them fails nothing. No bytes is a train without one.
RailodStatus railod_lod_cfg_create(const uint8_t *bytes, size_t length, RailodLodCfg **result);

// What was wrong with the file, a line each.
RailodStatus railod_lod_cfg_messages(RailodLodCfg *cfg, char *text, size_t capacity, size_t *count);

// The switches of the car with this index in its own train folder.
RailodStatus railod_lod_cfg_switches(RailodLodCfg *cfg, int32_t car, RailodSwitches *result);

// That car's own levels, as written.
RailodStatus railod_lod_cfg_levels(RailodLodCfg *cfg,
                                   int32_t car,
                                   RailodLevel *items,
                                   size_t capacity,
                                   size_t *count);

// The path from the train folder to one of those levels' model. It is empty for a level with none.
RailodStatus railod_lod_cfg_model(RailodLodCfg *cfg,
                                  int32_t car,
                                  int32_t level,
                                  char *text,
                                  size_t capacity,
                                  size_t *count);

// What `[Parts]` says of a part. `paths` are its mesh files and the files that brought it in.
RailodStatus railod_lod_cfg_listed(RailodLodCfg *cfg,
                                   const char *const *paths,
                                   size_t path_count,
                                   RailodListed *result);

// Orders an author's levels, if any, among the tiers. `switches` may be null, for the defaults.
RailodStatus railod_ladder_create(const RailodSettings *settings,
                                  const RailodSwitches *switches,
                                  const RailodLevel *levels,
                                  size_t level_count,
                                  RailodLadder **result);

// Its levels, from near to far.
RailodStatus railod_ladder_rungs(RailodLadder *ladder, RailodRung *items, size_t capacity, size_t *count);

// Whether a level draws a mesh. This is all that a host without fades needs.
RailodStatus railod_ladder_draws(RailodLadder *ladder, int32_t level, RailodTag tag, bool *result);

// The pixels that a mesh covers in a frame, fades included. `from` equals `to` if it is not drawn.
RailodStatus railod_ladder_dither(RailodLadder *ladder,
                                  const RailodFrame *frame,
                                  RailodTag tag,
                                  RailodDither *result);

// What to multiply one of the car's lights by in a frame, from 0 to 1.
RailodStatus railod_ladder_light_share(RailodLadder *ladder,
                                       const RailodFrame *frame,
                                       bool is_in_saloon,
                                       float *result);

// A fleet with no cars.
RailodStatus railod_fleet_create(RailodFleet **result);

// Adds a car, and gives its number. The fleet copies the ladder.
RailodStatus railod_fleet_add(RailodFleet *fleet, RailodLadder *ladder, int32_t *result);

// Makes a car appear afresh, with no fade: after a cut, or on another ladder.
RailodStatus railod_fleet_reset(RailodFleet *fleet, int32_t car, RailodLadder *ladder);

// Removes a car. The last car takes its number.
RailodStatus railod_fleet_remove(RailodFleet *fleet, int32_t car);

// Moves on by `dt` real seconds. `offsets` run from the camera to the middle of each car, and
// `occupied` is the car that the camera is in, or -1.
//
// Lists only the cars that look otherwise than before: at first sight, at a change of level, and
// at each step of a fade. That may be all of them, so `capacity` must be at least `car_count`.
RailodStatus railod_fleet_update(RailodFleet *fleet,
                                 const RailodVec3 *offsets,
                                 size_t car_count,
                                 float vertical_fov,
                                 int32_t occupied,
                                 float dt,
                                 RailodFrame *changes,
                                 size_t capacity,
                                 size_t *count);

// Every car's frame as of the last update, for a host that slows far animations.
RailodStatus railod_fleet_frames(RailodFleet *fleet, RailodFrame *items, size_t capacity, size_t *count);

// Gives the share of each object's pixels to draw, `dt` real seconds on: 0 when hidden, 1 when solid.
//
// `states` has a number for each object, which starts as 0 and is the caller's to keep between frames.
RailodStatus railod_scenery_update(const RailodSettings *settings,
                                   const RailodSceneryView *view,
                                   float dt,
                                   const RailodSceneryObject *objects,
                                   uint32_t *states,
                                   size_t object_count,
                                   float *shares,
                                   size_t capacity,
                                   size_t *count);

// A route's draw distance and fog under the settings' cap.
RailodStatus railod_settings_visibility(const RailodSettings *settings,
                                        RailodVisibility route,
                                        RailodVisibility *result);

// The mip bias at a distance.
RailodStatus railod_settings_mip_bias(const RailodSettings *settings, float distance, float *result);

// How many times to halve a texture before it is uploaded.
RailodStatus railod_settings_halvings(const RailodSettings *settings,
                                      uint32_t width,
                                      uint32_t height,
                                      uint32_t *result);

// Copies an image: rows from the top, four bytes a pixel, in sRGB with straight alpha last.
RailodStatus railod_texture_create(RailodSize size,
                                   const uint8_t *bytes,
                                   size_t length,
                                   RailodTexture **result);

// Its size.
RailodStatus railod_texture_size(RailodTexture *texture, RailodSize *result);

// Its bytes, laid out as `railod_texture_create` takes them.
RailodStatus railod_texture_bytes(RailodTexture *texture, uint8_t *items, size_t capacity, size_t *count);

// Its vertices.
RailodStatus railod_mesh_vertices(RailodMesh *mesh, RailodVertex *items, size_t capacity, size_t *count);

// Three for each triangle.
RailodStatus railod_mesh_indices(RailodMesh *mesh, uint32_t *items, size_t capacity, size_t *count);

// Its groups. In a stand-in, each is one material's.
RailodStatus railod_mesh_groups(RailodMesh *mesh, RailodGroup *items, size_t capacity, size_t *count);

// Its materials.
RailodStatus railod_mesh_materials(RailodMesh *mesh, RailodTextured *items, size_t capacity, size_t *count);

// A texture that one of its materials names. A world's shapes use the world's ids.
RailodStatus railod_mesh_texture(RailodMesh *mesh, uint64_t id, RailodTexture **result);

// Sorts one car. `convention` may be null, for railod's own.
RailodStatus railod_sorting_create(const RailodPart *parts,
                                   size_t part_count,
                                   const RailodConvention *convention,
                                   RailodSorting **result);

// Each part's tag under some settings, in the order given.
RailodStatus railod_sorting_tags(RailodSorting *sorting,
                                 const RailodSettings *settings,
                                 RailodTag *items,
                                 size_t capacity,
                                 size_t *count);

// Each part's class and the reason for it, a line each.
RailodStatus railod_sorting_reasons(RailodSorting *sorting,
                                    const RailodSettings *settings,
                                    char *text,
                                    size_t capacity,
                                    size_t *count);

// What looks wrong with the car, such as its axes or units, a line each.
RailodStatus railod_sorting_messages(RailodSorting *sorting, char *text, size_t capacity, size_t *count);

// The middle of the car's body, on the host's axes.
RailodStatus railod_sorting_centre(RailodSorting *sorting, RailodVec3 *result);

// One of the car's stand-ins, on the host's axes and with its winding.
RailodStatus railod_sorting_stand_in(RailodSorting *sorting, RailodStandIn kind, RailodMesh **result);

// The orientation for a light. Yaw 0 is forward and a quarter turn is right. Pitch 0 is up and a
// half turn is down. `rotation` turns the emitter about the beam.
RailodVec4 railod_light_aim(float yaw, float pitch, float rotation);

// The linear colour of a black body.
RailodVec3 railod_light_color(float kelvin);

// The lumens that a lamp gives for its watts.
RailodStatus railod_light_lumens(RailodSource source, float watts, float *result);

// Fails, and says why, if a light is not valid. Where it is not checked, such a light lights nothing.
RailodStatus railod_light_check(const RailodLight *light);

// A light's brightness at a point, where 1 is the sun.
RailodStatus railod_light_brightness(const RailodLight *light, RailodVec3 point, float *result);

// A selector that has seen no frame.
RailodStatus railod_selector_create(RailodSelector **result);

// Chooses among lights that are relative to the camera, `dt` seconds on. An infinite `dt` ends every fade.
//
// `states` has a number for each light, which starts as 0 and is the caller's to keep between
// frames. `capacity` must hold the whole budget, or every light if that is fewer.
RailodStatus railod_selector_choose(RailodSelector *selector,
                                    const RailodBudget *budget,
                                    const RailodFrustum *frustum,
                                    float dt,
                                    const RailodLight *lights,
                                    uint32_t *states,
                                    size_t light_count,
                                    RailodChosen *chosen,
                                    size_t capacity,
                                    size_t *count);

// The lights last chosen, in the same order, ready for a shader.
RailodStatus railod_selector_lights(RailodSelector *selector,
                                    RailodPreparedLight *items,
                                    size_t capacity,
                                    size_t *count);

// Lists those lights by cluster: cluster `c` is lit by `indices[offsets[c]]` up to `indices[offsets[c + 1]]`.
//
// There are at most 255 tiles each way and 64 slices, which are finest from `nearest` on. If an array
// is short, `result` says how long both must be.
RailodStatus railod_selector_cluster(RailodSelector *selector,
                                     uint32_t across,
                                     uint32_t down,
                                     uint32_t slices,
                                     float nearest,
                                     uint32_t *offsets,
                                     size_t offset_capacity,
                                     uint32_t *indices,
                                     size_t index_capacity,
                                     RailodClusters *result);

// Copies a piece of a file, or one name, into a sink. All of them together may have 128 MiB.
RailodStatus railod_sink_write(RailodSink *sink, const uint8_t *bytes, size_t length);

// A depot that prepares things for these settings. `files` may be null, for the disk.
// If this fails, no callback is ever called, not even `release`.
RailodStatus railod_depot_create(const RailodSettings *settings,
                                 const RailodFiles *files,
                                 RailodDepot **result);

// Loads a train folder, or a model as a train of one car.
RailodStatus railod_depot_train(RailodDepot *depot, const char *path, RailodLoadedTrain **result);

// Loads a model as scenery.
RailodStatus railod_depot_prop(RailodDepot *depot, const char *path, RailodProp **result);

// Loads a route. Where it draws lots, the first choice is taken.
RailodStatus railod_depot_route(RailodDepot *depot, const char *path, RailodRoute **result);

// The faults that loading worked round, a line each. Those that have been copied out are forgotten.
RailodStatus railod_depot_messages(RailodDepot *depot, char *text, size_t capacity, size_t *count);

// Frees every model and texture that no handle and no world still holds.
RailodStatus railod_depot_release_unused(RailodDepot *depot);

// How many cars it has.
RailodStatus railod_loaded_train_cars(RailodLoadedTrain *train, int32_t *result);

// An empty world on a clear day, with a plain ground.
RailodStatus railod_world_create(const RailodSettings *settings, RailodWorld **result);

// Changes the quality while running.
RailodStatus railod_world_set_settings(RailodWorld *world, const RailodSettings *settings);

// Sets how many lights are drawn, and which.
RailodStatus railod_world_set_budget(RailodWorld *world, const RailodBudget *budget);

// Sets the sky, the ground, the fog and the draw distance.
RailodStatus railod_world_set_surroundings(RailodWorld *world, const RailodSurroundings *surroundings);

// Draws a route from now on, or none if it is null.
RailodStatus railod_world_set_route(RailodWorld *world, RailodRoute *route);

// Adds a scenery object. A signal is never hidden for its size.
RailodStatus railod_world_add_object(RailodWorld *world,
                                     RailodProp *prop,
                                     const RailodPlacement *placement,
                                     bool is_signal,
                                     RailodObjectId *result);

// Moves an object.
RailodStatus railod_world_move_object(RailodWorld *world,
                                      RailodObjectId id,
                                      const RailodPlacement *placement);

// Removes an object.
RailodStatus railod_world_remove_object(RailodWorld *world, RailodObjectId id);

// Adds a light. Its own position counts from `origin`.
RailodStatus railod_world_add_light(RailodWorld *world,
                                    RailodPosition origin,
                                    const RailodLight *light,
                                    RailodLightId *result);

// Moves, aims, dims or recolours a light. It keeps its place in the budget.
RailodStatus railod_world_change_light(RailodWorld *world,
                                       RailodLightId id,
                                       RailodPosition origin,
                                       const RailodLight *light);

// Removes a light.
RailodStatus railod_world_remove_light(RailodWorld *world, RailodLightId id);

// Looks up a variable, such as `speed` or `leftDoors`.
RailodStatus railod_variable_create(const char *name, RailodVariable **result);

// Adds a train, with its cars trailing straight behind its nose.
RailodStatus railod_world_add_train(RailodWorld *world,
                                    RailodLoadedTrain *loaded,
                                    const RailodPlacement *nose,
                                    RailodTrainId *result);

// Removes a train.
RailodStatus railod_world_remove_train(RailodWorld *world, RailodTrainId train);

// Puts a train on straight track.
RailodStatus railod_world_place(RailodWorld *world, RailodTrainId train, const RailodPlacement *nose);

// Puts one car exactly where the host has it.
RailodStatus railod_world_pose(RailodWorld *world,
                               RailodTrainId train,
                               int32_t car,
                               const RailodCarPose *pose);

// Stands a train on the route, with its nose at a track position, `offset` metres right of rail 0.
RailodStatus railod_world_put_on_line(RailodWorld *world,
                                      RailodTrainId train,
                                      double at,
                                      float offset,
                                      bool is_backward);

// Sets one of a train's variables.
RailodStatus railod_world_set(RailodWorld *world,
                              RailodTrainId train,
                              RailodVariable *variable,
                              double value);

// Says which car the camera is in, which stays at full detail. A `car` of -1 is none.
RailodStatus railod_world_occupy(RailodWorld *world, RailodTrainId train, int32_t car);

// Joins `rear` on behind `front`, whose id the whole train takes.
RailodStatus railod_world_couple(RailodWorld *world, RailodTrainId front, RailodTrainId rear);

// Leaves the cars from `first` on where they stand, as a new train.
RailodStatus railod_world_uncouple(RailodWorld *world,
                                   RailodTrainId train,
                                   int32_t first,
                                   RailodTrainId *result);

// Turns a car end for end.
RailodStatus railod_world_turn(RailodWorld *world, RailodTrainId train, int32_t car);

// Adds a view.
RailodStatus railod_world_add_view(RailodWorld *world,
                                   const RailodViewOptions *options,
                                   RailodViewId *result);

// Removes a view.
RailodStatus railod_world_remove_view(RailodWorld *world, RailodViewId view);

// Says where a view's camera is, from the next update on.
RailodStatus railod_world_look(RailodWorld *world, RailodViewId view, const RailodCamera *camera);

// Says that a view's camera is about to jump, so that everything settles with no fade.
RailodStatus railod_world_cut(RailodWorld *world, RailodViewId view);

// Says where along the route a view's camera is. Otherwise the view follows its camera.
RailodStatus railod_world_set_track_position(RailodWorld *world, RailodViewId view, double at);

// Moves on by `dt` real seconds, and chooses each car's level in every view that has a camera.
RailodStatus railod_world_update(RailodWorld *world, float dt);

// The level changes that began in a view in the last update.
RailodStatus railod_world_changes(RailodWorld *world,
                                  RailodViewId view,
                                  RailodChange *items,
                                  size_t capacity,
                                  size_t *count);

// A car's level and fade in a view.
RailodStatus railod_world_level(RailodWorld *world,
                                RailodViewId view,
                                RailodTrainId train,
                                int32_t car,
                                RailodFrame *result);

// What to free and then to upload, since this last copied out a list. Call it after each update.
RailodStatus railod_world_uploads(RailodWorld *world, RailodUpload *items, size_t capacity, size_t *count);

// A shape to upload. Its fronts are clockwise, and a two-sided triangle is listed both ways round.
RailodStatus railod_world_shape(RailodWorld *world, uint64_t id, RailodMesh **result);

// A texture to upload, at its full size.
RailodStatus railod_world_texture(RailodWorld *world, uint64_t id, RailodTexture **result);

// Makes a view's draw list as of the last update. The `railod_list_` functions copy it out.
RailodStatus railod_world_draw(RailodWorld *world, RailodViewId view, RailodSummary *result);

// The draws, in order.
RailodStatus railod_list_batches(RailodWorld *world,
                                 RailodViewId view,
                                 RailodBatch *items,
                                 size_t capacity,
                                 size_t *count);

// A route's background, to draw behind everything.
RailodStatus railod_list_backdrop(RailodWorld *world,
                                  RailodViewId view,
                                  RailodBatch *items,
                                  size_t capacity,
                                  size_t *count);

// Near glass, from the farthest. A host that draws it leaves out each batch's `in_panes`.
RailodStatus railod_list_panes(RailodWorld *world,
                               RailodViewId view,
                               RailodPane *items,
                               size_t capacity,
                               size_t *count);

// What the batches and panes refer to.
RailodStatus railod_list_instances(RailodWorld *world,
                                   RailodViewId view,
                                   RailodInstance *items,
                                   size_t capacity,
                                   size_t *count);

// What the instances refer to.
RailodStatus railod_list_poses(RailodWorld *world,
                               RailodViewId view,
                               RailodPose *items,
                               size_t capacity,
                               size_t *count);

// Distant lamps and lens flares.
RailodStatus railod_list_sprites(RailodWorld *world,
                                 RailodViewId view,
                                 RailodSprite *items,
                                 size_t capacity,
                                 size_t *count);

// The lights within the budget.
RailodStatus railod_list_lights(RailodWorld *world,
                                RailodViewId view,
                                RailodPreparedLight *items,
                                size_t capacity,
                                size_t *count);

// For each light, the id of the texture that it projects, or 0.
RailodStatus railod_list_beams(RailodWorld *world,
                               RailodViewId view,
                               uint64_t *items,
                               size_t capacity,
                               size_t *count);

// Where each cluster's lights start among the indices, and where the last ends.
RailodStatus railod_list_cluster_offsets(RailodWorld *world,
                                         RailodViewId view,
                                         uint32_t *items,
                                         size_t capacity,
                                         size_t *count);

// Places among the lights.
RailodStatus railod_list_cluster_indices(RailodWorld *world,
                                         RailodViewId view,
                                         uint32_t *items,
                                         size_t capacity,
                                         size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RAILOD_H */

#ifndef RAILOD_ENUMS_CHECKED
#define RAILOD_ENUMS_CHECKED
// Fails to compile under -fshort-enums.
typedef char railod_enums_have_32_bits[sizeof(RailodStatus) == 4 ? 1 : -1];
#endif
