#ifndef AE_BASE_LIST_HPP
#define AE_BASE_LIST_HPP

#include <memory>
#include <new>

namespace ae {

// The base of what can be in a list. It is in one list at most, and leaves it when destroyed.
class listed {
 public:
  listed() = default;
  listed(const listed&) = delete;
  listed& operator=(const listed&) = delete;
  ~listed() { unlist(); }

  void unlist() {
    previous_->next_ = next_;
    next_->previous_ = previous_;
    next_ = previous_ = this;
  }

 private:
  template <class>
  friend class list;

  void move_before(listed& place) {
    unlist();
    next_ = &place;
    previous_ = place.previous_;
    previous_->next_ = this;
    place.previous_ = this;
  }

  listed* next_ = this;
  listed* previous_ = this;
};

// An intrusive list: moving an item from one to another never allocates, so it cannot fail.
template <class Item>
class list {
 public:
  // It looks one ahead, so a loop may move or destroy the item that it is at, though no other.
  class iterator {
   public:
    explicit iterator(listed* at) : at_(at), next_(at->next_) {}
    Item& operator*() const { return static_cast<Item&>(*at_); }
    iterator& operator++() { return *this = iterator(next_); }
    bool operator==(const iterator& other) const { return at_ == other.at_; }

   private:
    listed* at_;
    listed* next_;
  };

  iterator begin() { return iterator(ends_.next_); }
  iterator end() { return iterator(&ends_); }
  bool empty() const { return ends_.next_ == &ends_; }
  Item& front() { return static_cast<Item&>(*ends_.next_); }
  Item& back() { return static_cast<Item&>(*ends_.previous_); }

  void push_back(Item& item) { item.move_before(ends_); }
  void push_front(Item& item) {
    item.unlist();
    item.move_before(*ends_.next_);
  }

  // Keeps the list in order of `key`, with `item` after its equals. Quickest at the back.
  template <class Key>
  void insert_sorted(Item& item, Key Item::* key) {
    item.unlist();
    listed* before = ends_.previous_;
    while (before != &ends_ && item.*key < static_cast<Item*>(before)->*key) {
      before = before->previous_;
    }
    item.move_before(*before->next_);
  }

  template <class Predicate>
  Item* find(Predicate matches) {
    for (Item& item : *this) {
      if (matches(item)) return &item;
    }
    return nullptr;
  }

 private:
  listed ends_;
};

// Takes an item of an `owning_list` out of it.
template <class Item>
std::unique_ptr<Item> extract(Item& item) {
  item.unlist();
  return std::unique_ptr<Item>(&item);
}

// A list whose items are on the heap, and go with it.
template <class Item>
class owning_list : public list<Item> {
 public:
  owning_list() = default;
  owning_list(const owning_list&) = delete;
  owning_list& operator=(const owning_list&) = delete;
  ~owning_list() { clear(); }

  // A new item at the back, or null if there is no memory for one.
  Item* try_add() {
    Item* item = new (std::nothrow) Item();
    if (item != nullptr) this->push_back(*item);
    return item;
  }

  void clear() {
    for (Item& item : *this) extract(item);
  }
};

}  // namespace ae

#endif
