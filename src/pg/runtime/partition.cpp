#include "pg/runtime/partition.hpp"

#include <array>

#include "core/base/error.hpp"
#include "core/tally/tally.hpp"

extern "C" {
#include <lib/ilist.h>
#include <nodes/primnodes.h>
#include <optimizer/optimizer.h>
}

namespace pdr::pg {
namespace {

// A result that other functions on the same window may use. The partition's memory context tells
// one window from another, and resetting that context withdraws the offer, on an error too.
struct Offer {
  dlist_node link;
  MemoryContextCallback withdraw;
  MemoryContext partition;
  const void* kind;
  List* arguments;
  Node* options;
  void* result;
};

dlist_head offers = DLIST_STATIC_INIT(offers);

// Memory for arguments passed by reference, which would otherwise pile up during the read.
struct Scratch {
  MemoryContext context = nullptr;
};

List* arguments_of(FunctionCallInfo fcinfo) {
  return castNode(WindowFunc, fcinfo->flinfo->fn_expr)->args;
}

Node* options_of(FunctionCallInfo fcinfo) {
  const int argument = CallSite::of(fcinfo).options_argument();
  return argument < 0 ? nullptr : static_cast<Node*>(list_nth(arguments_of(fcinfo), argument));
}

bool give_same_values(void* a, void* b) {
  return equal(a, b) && !contain_volatile_functions(static_cast<Node*>(a));
}

}  // namespace

std::size_t Partition::size() const {
  const std::size_t rows = call([this] { return WinGetPartitionRowCount(window_); });
  if (rows > kMostDistinct) {
    throw Error(Fault::too_large,
                "a partition has " + std::to_string(rows) + " rows, more than the limit of " +
                    std::to_string(kMostDistinct),
                "Use an aggregate, which needs memory only for the distinct values.");
  }
  return rows;
}

// The first call in a partition can raise an error. That is safe outside call(), since a window
// function asks for it before it holds anything with a destructor.
Partition::Local* Partition::find_local() {
  auto* local = static_cast<Local*>(WinGetPartitionLocalMemory(window_, sizeof(Local)));
  if (local->memory == nullptr) local->memory = GetMemoryChunkContext(local);
  return local;
}

void* Partition::find_shared(const void* kind, int data_arguments) {
  if (dlist_is_empty(&offers)) return nullptr;
  return call([&]() -> void* {
    for (dlist_node* each = offers.head.next; each != &offers.head; each = each->next) {
      const auto* offer = reinterpret_cast<Offer*>(each);
      bool same = offer->partition == memory() && offer->kind == kind &&
                  give_same_values(offer->options, options_of(fcinfo_));
      for (int i = 0; same && i < data_arguments; ++i) {
        same = give_same_values(list_nth(offer->arguments, i), list_nth(arguments_of(fcinfo_), i));
      }
      if (same) return offer->result;
    }
    return nullptr;
  });
}

void Partition::share(const void* kind, void* result) {
  auto* offer = ::new (allocate(sizeof(Offer)))
      Offer{{}, {}, memory(), kind, arguments_of(fcinfo_), options_of(fcinfo_), result};
  offer->withdraw.func = [](void* link) { dlist_delete(static_cast<dlist_node*>(link)); };
  offer->withdraw.arg = &offer->link;
  dlist_push_head(&offers, &offer->link);
  MemoryContextRegisterResetCallback(memory(), &offer->withdraw);
}

// Forward, and all arguments of a row together: any other order is many times slower once the
// partition has spilled to disk.
Options Partition::read(int data_arguments, Visitor visit, void* closure) {
  constexpr std::size_t kRowsPerReset = 256;
  constexpr int kMostDataArguments = 5;
  const std::size_t rows = size();
  MemoryContext& scratch = site_.state<Scratch>().context;
  const int options_at = site_.options_argument();
  Options options;
  std::array<CollapseCheck, kMostDataArguments> collapses;
  std::array<double, kMostDataArguments> values{};
  call([&] {
    if (scratch == nullptr) {
      scratch = AllocSetContextCreate(site_.context(), "pdr arguments", ALLOCSET_DEFAULT_SIZES);
    }
    const auto fetch = [this](int argument, std::size_t row) {
      NullableDatum datum{};
      datum.value = WinGetFuncArgInPartition(window_, argument, static_cast<int>(row),
                                             WINDOW_SEEK_HEAD, false, &datum.isnull, nullptr);
      return datum;
    };
    MemoryContext outer = CurrentMemoryContext;
    std::array<NullableDatum, kMostDataArguments> arguments{};
    for (std::size_t row = 0; row < rows; ++row) {
      MemoryContextSwitchTo(scratch);
      for (int i = 0; i < data_arguments; ++i) arguments[i] = fetch(i, row);
      if (options_at >= 0 && (row == 0 || !site_.is_fixed(options_at))) {
        const Options& given = site_.options(fetch(options_at, row));
        if (row == 0) options = given;
        check_same_options(options, given);
      }
      MemoryContextSwitchTo(outer);
      for (int i = 0; i < data_arguments; ++i) {
        if (!may_collapse(site_.type_of(i)) || arguments[i].isnull) continue;
        const Datum datum = arguments[i].value;
        note_rounding(collapses[i], site_.type_of(i), datum, site_.value(i, datum));
        ++values[i];
      }
      visit(closure, row, arguments.data());
      if (row % kRowsPerReset == 0) MemoryContextReset(scratch);
    }
  });
  for (int i = 0; i < data_arguments; ++i) collapses[i].check(values[i]);
  return options;
}

void Partition::read_setting(int argument, Local& local) {
  const Datum datum =
      call([&] { return WinGetFuncArgCurrent(window_, argument, &local.setting_is_null); });
  if (!local.setting_is_null) local.setting = site_.setting(datum);
  local.setting_is_fixed = site_.is_fixed(argument);
}

}  // namespace pdr::pg
