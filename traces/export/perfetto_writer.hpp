#pragma once

#include <protozero/pbf_builder.hpp>
#include <string>
#include <string_view>

#include "models/base/units.hpp"
#include "traces/export/output_file.hpp"

namespace pqvp::perfetto {

// Field numbers from Perfetto's perfetto_trace.proto.
enum class TraceField : std::uint32_t { Packet = 1 };
enum class PacketField : std::uint32_t {
  Timestamp = 8,
  SequenceId = 10,
  TrackEvent = 11,
  TrackDescriptor = 60
};
enum class TrackField : std::uint32_t {
  Uuid = 1,
  Name = 2,
  ParentUuid = 5,
  Counter = 8,
  ChildOrdering = 11,
  SiblingRank = 12
};
enum class CounterField : std::uint32_t { UnitName = 6 };
enum class EventField : std::uint32_t {
  Annotation = 4,
  Type = 9,
  TrackUuid = 11,
  Category = 22,
  Name = 23,
  DoubleCounterValue = 44,
  FlowId = 47,
  TerminatingFlowId = 48
};
enum class AnnotationField : std::uint32_t { UintValue = 3, Name = 10 };
enum class EventType { SliceBegin = 1, SliceEnd = 2, Instant = 3, Counter = 4 };
inline constexpr int kExplicitOrdering = 3;

using EventBuilder = protozero::pbf_builder<EventField>;
using Uuid = std::uint64_t;

/// Writes the packets of a Perfetto trace.
class PacketWriter {
 public:
  explicit PacketWriter(OutputFile& file) : file_(file) {}

  /// Siblings are shown in the order of their rank. A `unit` makes the track a counter.
  Uuid track(Uuid parent, const std::string& name, std::size_t rank, const char* unit = nullptr) {
    packet([&](auto& body) {
      protozero::pbf_builder<TrackField> track(body, PacketField::TrackDescriptor);
      track.add_uint64(TrackField::Uuid, ++tracks_);
      track.add_string(TrackField::Name, name);
      if (parent != 0) track.add_uint64(TrackField::ParentUuid, parent);
      track.add_enum(TrackField::ChildOrdering, kExplicitOrdering);
      track.add_int32(TrackField::SiblingRank, static_cast<std::int32_t>(rank));
      if (unit == nullptr) return;
      protozero::pbf_builder<CounterField>(track, TrackField::Counter)
          .add_string(CounterField::UnitName, unit);
    });
    return tracks_;
  }

  template <typename Fill>
  void event(Uuid track, Picoseconds time, EventType type, const Fill& fill) {
    packet([&](auto& body) {
      body.add_uint64(PacketField::Timestamp, (time.value + 500) / 1000);  // The nearest nanosecond.
      EventBuilder event(body, PacketField::TrackEvent);
      event.add_enum(EventField::Type, static_cast<std::int32_t>(type));
      event.add_uint64(EventField::TrackUuid, track);
      fill(event);
    });
  }

  void end_slice(Uuid track, Picoseconds time) {
    event(track, time, EventType::SliceEnd, [](EventBuilder&) {});
  }

 private:
  template <typename Fill>
  void packet(const Fill& fill) {
    bytes_.clear();
    {
      protozero::pbf_builder<TraceField> trace(bytes_);
      protozero::pbf_builder<PacketField> body(trace, TraceField::Packet);
      body.add_uint32(PacketField::SequenceId, 1);
      fill(body);
    }
    file_.write(bytes_);
  }

  OutputFile& file_;
  std::string bytes_;
  Uuid tracks_ = 0;
};

inline void describe_event(EventBuilder& event, std::string_view category, std::string_view name,
                           std::uint64_t job) {
  event.add_string(EventField::Category, category.data(), category.size());
  event.add_string(EventField::Name, name.data(), name.size());
  if (job == 0) return;
  protozero::pbf_builder<AnnotationField> annotation(event, EventField::Annotation);
  annotation.add_string(AnnotationField::Name, "job");
  annotation.add_uint64(AnnotationField::UintValue, job);
}

}  // namespace pqvp::perfetto
