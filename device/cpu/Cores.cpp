#include "Cores.h"

#include "Abi.h"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

namespace ompxray::cpu {
namespace {

std::int64_t microseconds() {
  timespec Now{};
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return Now.tv_sec * 1'000'000 + Now.tv_nsec / 1000;
}

/// A shorter league is over before another core could be of use.
constexpr std::int64_t HeadStart = 20;
/// How long a thread looks for more to do before it sleeps.
constexpr std::int64_t Patience = 500;

/// libomp may have bound the thread that has started this one to one core.
void leaveBinding() {
  cpu_set_t Allowed;
  if (sched_getaffinity(0, sizeof Allowed, &Allowed) != 0 ||
      CPU_COUNT(&Allowed) >= omp_get_num_procs())
    return;
  std::memset(&Allowed, 0xff, sizeof Allowed);
  sched_setaffinity(0, sizeof Allowed, &Allowed);
}

} // namespace

/// The threads that work beside a launching one.
class Helpers {
public:
  void open(League &New) {
    const Locked Lock(*this);
    New.Seats = std::min({New.Teams, coreCount(), League::MaxSeats});
    New.OpensAt = microseconds() + HeadStart;
    New.NextOpen = Open;
    Open = &New;
    while (Count + 1 < New.Seats && start()) {
    }
    wake(New.Seats - 1);
  }

  void addSeat(League &Stuck) {
    const Locked Lock(*this);
    if (Stuck.TakenSeats == Stuck.Seats && Stuck.Seats < League::MaxSeats)
      ++Stuck.Seats;
    if (Busy == Count)
      start();
    wake(1);
  }

  void close(League &Done) {
    const Locked Lock(*this);
    League **Link = &Open;
    while (*Link != &Done)
      Link = &(*Link)->NextOpen;
    *Link = Done.NextOpen;
  }

  /// A kernel that calls exit() still has them at work.
  void stop() {
    {
      const Locked Lock(*this);
      if (Open || Busy)
        return;
      IsStopping = true;
      wake(Count);
    }
    while (Count)
      pthread_join(Threads[--Count], nullptr);
    IsStopping = false;
  }

private:
  struct Locked {
    explicit Locked(Helpers &Of) : Mutex(Of.Mutex) {
      pthread_mutex_lock(&Mutex);
    }
    ~Locked() { pthread_mutex_unlock(&Mutex); }
    Locked(const Locked &) = delete;

    pthread_mutex_t &Mutex;
  };

  bool start() {
    if (Count == League::MaxSeats)
      return false;
    pthread_attr_t Attributes;
    pthread_attr_init(&Attributes);
    pthread_attr_setstacksize(&Attributes, kmp_get_stacksize_s());
    const bool HasStarted = !pthread_create(
        &Threads[Count], &Attributes,
        [](void *All) -> void * {
          static_cast<Helpers *>(All)->help();
          return nullptr;
        },
        this);
    pthread_attr_destroy(&Attributes);
    Count += HasStarted;
    return HasStarted;
  }

  void wake(std::uint32_t Wanted) {
    ++News;
    for (std::uint32_t Awake = Count - Busy - Sleeping;
         Awake < std::min(Wanted, Count - Busy); ++Awake)
      pthread_cond_signal(&HasNews);
  }

  League *findWork() const {
    League *Each = Open;
    while (Each &&
           (Each->TakenSeats == Each->Seats || Each->NextTeam >= Each->Teams))
      Each = Each->NextOpen;
    return Each;
  }

  /// Gives up the lock until there is news, or the time has come.
  void lookOutUntil(std::int64_t End) {
    const unsigned Known = News;
    pthread_mutex_unlock(&Mutex);
    while (News == Known && microseconds() < End)
      sched_yield();
    pthread_mutex_lock(&Mutex);
  }

  void join(League &Found) {
    const std::uint32_t Seat = Found.TakenSeats;
    Found.Running[Seat] = 0;
    ++Found.TakenSeats;
    ++Found.Working;
    ++Busy;
    pthread_mutex_unlock(&Mutex);
    Found.work(Seat);
    pthread_mutex_lock(&Mutex);
    --Busy;
    --Found.Working;
  }

  void help() {
    leaveBinding();
    const Locked Lock(*this);
    for (bool HasLookedOut = false; !IsStopping;) {
      if (League *Found = findWork()) {
        HasLookedOut = false;
        if (microseconds() < Found->OpensAt)
          lookOutUntil(Found->OpensAt);
        else
          join(*Found);
      } else if (!HasLookedOut) {
        const unsigned Known = News;
        lookOutUntil(microseconds() + Patience);
        HasLookedOut = News == Known || Count >= coreCount();
      } else {
        ++Sleeping;
        pthread_cond_wait(&HasNews, &Mutex);
        --Sleeping;
        HasLookedOut = false;
      }
    }
  }

  pthread_mutex_t Mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t HasNews = PTHREAD_COND_INITIALIZER;
  std::atomic<unsigned> News = 0;
  League *Open = nullptr;
  std::uint32_t Count = 0, Busy = 0, Sleeping = 0;
  bool IsStopping = false;
  pthread_t Threads[League::MaxSeats] = {};
};

namespace {

constinit Helpers TheHelpers;

[[gnu::constructor]] void expectForks() {
  pthread_atfork(nullptr, nullptr, [] { new (&TheHelpers) Helpers; });
}

[[gnu::destructor]] void stopHelpers() { TheHelpers.stop(); }

} // namespace

std::uint32_t coreCount() {
  static constinit std::atomic<std::uint32_t> Known = 0;
  if (!Known.load(std::memory_order_relaxed)) {
    const char *Text = std::getenv("OMP_NUM_THREADS");
    const long Limit = Text ? std::strtol(Text, nullptr, 10) : 0,
               Cores = std::max(omp_get_num_procs(), 1);
    Known = Limit > 0 ? std::min(Limit, Cores) : Cores;
  }
  return Known.load(std::memory_order_relaxed);
}

void League::runAll() {
  Running[0] = 0;
  if (Teams == 1)
    return work(0);
  TheHelpers.open(*this);
  work(0);
  TheHelpers.close(*this);
  for (const std::int64_t Since = microseconds(); Working;)
    if (const std::int64_t Waited = microseconds() - Since; Waited < Patience)
      sched_yield();
    else
      usleep(std::min<std::int64_t>(Waited / 16, 1000));
}

void League::work(std::uint32_t Seat) {
  const std::atomic_ref Own(Running[Seat]);
  for (std::uint64_t Team = NextTeam++; Team < Teams; Team = NextTeam++) {
    Own.store(Team, std::memory_order_release);
    Run(*this, Team);
  }
  Own.store(Nobody, std::memory_order_release);
}

bool League::isOldest(std::uint32_t Team) const {
  return std::all_of(Running, Running + TakenSeats,
                     [Team](const std::uint32_t &Other) {
                       return __atomic_load_n(&Other, __ATOMIC_ACQUIRE) >= Team;
                     });
}

void League::countWaiting(int Change) {
  const auto Now = Waiting += Change;
  if (Now == TakenSeats && NextTeam < Teams)
    TheHelpers.addSeat(*this);
}

} // namespace ompxray::cpu
