package dev.varve.it.spring;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.hibernate.annotations.UpdateTimestamp;

@Entity
@Table(name = "orders", indexes = @Index(columnList = "state, placed"))
class Purchase {
    enum State {
        NEW,
        PAID,
        SHIPPED
    }

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    @ManyToOne(optional = false)
    Customer customer;

    @Enumerated(EnumType.STRING)
    @Column(nullable = false)
    State state = State.NEW;

    @Enumerated(EnumType.ORDINAL)
    DayOfWeek delivery = DayOfWeek.MONDAY;

    @Column(nullable = false, precision = 12, scale = 2)
    BigDecimal total;

    LocalDateTime placed;
    LocalTime slot = LocalTime.of(9, 30);

    @UpdateTimestamp
    Instant changed;

    @Lob
    String note;

    @Version
    int version;

    Purchase() {}

    Purchase(Customer customer, String total, LocalDateTime placed) {
        this.customer = customer;
        this.total = new BigDecimal(total);
        this.placed = placed;
    }
}
